// A case from its first check, through its samples, to its last check.
#ifndef OB_WORKER_TRIAL_H
#define OB_WORKER_TRIAL_H

#include "codec/protocol.h"
#include "worker/case.h"

enum { OB_MAX_SAMPLES = 16 };

typedef struct ob_trial {
    ob_case c;
    bool inexact;
    char inexact_reason[256];
    double first_s; // the first full run, which also loads kernels and faults pages in
    double cycle_s; // a reset and a run: what one more iteration costs
    int64_t iterations;
    double phase_sum_s[OB_PHASES];
    ob_timing last;
    ob_run counted; // as the last timed run left it
    ob_round samples[OB_MAX_SAMPLES];
    int sample_count;
    double fork_join_s;
    unsigned flags; // of OB_DISTURBED
} ob_trial;

// The trial's case has its caller's fields set, and the rest is zero. The report gets the findings so far.
ob_status ob_trial_begin(ob_trial *trial, ob_round_report *report);

// Takes the samples through Google Benchmark.
ob_status ob_trial_sample(ob_trial *trial, ob_sampling sampling);

// Finds the power that the case draws, from runs that take `run_s` in all.
ob_status ob_trial_meter(ob_trial *trial, double run_s, ob_reply *reply);

// Checks the last timed run's result; or, if nothing was timed, that of a second run.
ob_status ob_trial_finish(ob_trial *trial, ob_round_report *report);

// The workload's picture of the case's checked result.
void ob_draw_result(const ob_case *c, ob_drawing *drawing);

#endif
