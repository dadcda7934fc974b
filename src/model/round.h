// A round: one case set up afresh, checked, timed and checked again. The worker reports it in these terms.
#ifndef OB_MODEL_ROUND_H
#define OB_MODEL_ROUND_H

#include "model/kinds.h"

// What tells a case from the others at its point and in its scenario.
typedef struct ob_candidate {
    const char *variant;
    ob_place device;
    ob_host_memory memory;
    ob_copy_way copy;
    int threads;
    bool unranked;
} ob_candidate;

// Its figures are those of the median sample.
typedef struct ob_round {
    double time_s, cpu_s; // wall time, and the calling thread's CPU time
    int64_t iterations;
    double fork_join_s; // of an empty parallel task, for a CPU case on several threads
    unsigned flags;     // of OB_DISTURBED
} ob_round;

// The mean time of each part of a run.
typedef struct ob_phase_times {
    double copy_in_s, convert_s, compute_s, copy_out_s;
} ob_phase_times;

static inline double ob_phases_s(const ob_phase_times *p) {
    return p->copy_in_s + p->convert_s + p->compute_s + p->copy_out_s;
}

// All outside the clock.
typedef struct ob_setup_times {
    double allocate_s, pin_s, prepare_s, first_run_s;
} ob_setup_times;

// How a pass uses memory, which decides the bandwidth that it can reach.
typedef enum ob_access { OB_COPYING, OB_READING, OB_UPDATING } ob_access;

// What one run did.
typedef struct ob_counts {
    int64_t passes, launches, barriers, waits;
    double items, flops;
    double bytes_moved, bytes_in, bytes_out;
    int64_t bytes_held;   // in the backend's memory
    double bytes_touched; // by one pass, each counted once
    double largest_copy_bytes;
    double bytes_to_copy; // in a CPU's round trip: what a GPU would copy, both ways together
    ob_access access;
    bool float64;
} ob_counts;

// A figure or a series of the workload's own.
typedef struct ob_figure {
    const char *name;
    double *values; // a list
} ob_figure;

typedef struct ob_findings {
    double max_error;
    bool reproducible; // the first and the last run gave the same bits
    ob_phase_times phases;
    ob_setup_times setup;
    ob_counts counts;
    const char *item;
    ob_figure *metrics;   // a list
    const char **choices; // a list: how a tuned variant ran each loop
    double *loop_shares;  // likewise: each loop's share of its time
} ob_findings;

void ob_findings_free(ob_findings *findings);

typedef struct ob_round_report {
    ob_round round;
    int samples;
    double spread; // the standard error of the logarithm of round.time_s, as far as the samples show it
    ob_findings findings;
} ob_round_report;

// A small picture of a workload's result.
typedef struct ob_drawing {
    const char *workload, *case_name, *caption;
    bool labels;
    double low, high;
    const char **rows; // a list; two hexadecimal digits a pixel
    int64_t steps;     // of its case, in a study that is being measured
} ob_drawing;

#endif
