// A case from its first check, through its samples, to its last check.
#ifndef OB_WORKER_TRIAL_H
#define OB_WORKER_TRIAL_H

#include "worker/case.h"

typedef struct ob_trial {
    ob_case c;
    bool inexact;
    char inexact_reason[256];
    double first_s; // the first full run, which also loads kernels and faults pages in
    double cycle_s; // a reset and a run: what one more iteration costs
    int64_t iterations;
    double phase_sum_s[OB_PHASES];
    ob_timing last;
    ob_run counted;             // as the last timed run left it
    double sampled_s, others_s; // wall time spent sampling, and other processes' CPU time meanwhile
    double fork_join_sum_s;     // one reading for each call that samples
    int samples, throttled_samples;
} ob_trial;

// Each adds its findings to `reply`. The trial's case has its caller's fields set, and the rest is zero.
ob_status ob_trial_begin(ob_trial *trial, json_t *reply);

// Takes `count` samples through Google Benchmark, each the mean of the iterations that fit in `sample_s`.
ob_status ob_trial_sample(ob_trial *trial, int count, double sample_s, json_t *reply);

// Checks the last timed run's result; or, if nothing was timed, that of a second run.
ob_status ob_trial_finish(ob_trial *trial, json_t *reply);

// A new object with the workload's picture of the case's checked result, as the result file has it.
json_t *ob_draw_result(const ob_case *c);

#endif
