// The CPU strategies but `plain`, as lists of phases. Every thread runs each phase, with a barrier between,
// so that the three CPU backends differ only in how they start threads and wait.
#ifndef DEPOSIT_PHASES_H
#define DEPOSIT_PHASES_H

#include "common.h"

#include <offbench/host.h>

// `step` is -1 on entering, and the number of steps done on leaving.
typedef void deposit_phase(const void *state, int64_t step, int thread, int threads);

typedef enum deposit_stage { DEPOSIT_ENTER, DEPOSIT_STEP, DEPOSIT_LEAVE, DEPOSIT_STAGES } deposit_stage;

// Each list ends with NULL, or is NULL.
typedef struct deposit_program {
    deposit_phase *const *stages[DEPOSIT_STAGES];
    bool reads_only_movers;
} deposit_program;

typedef struct deposit_job {
    const void *state;
    deposit_phase *const *phases;
    int64_t begin, end; // of the steps; none if there are no phases
} deposit_job;

// Also books the work.
deposit_job deposit_job_for(ob_run *run, deposit_stage stage, int64_t steps);

// Each is a variant's `prepare`.
ob_status deposit_prepare_plain(ob_run *run);
ob_status deposit_prepare_private(ob_run *run);
ob_status deposit_prepare_gather(ob_run *run);
ob_status deposit_prepare_tiles(ob_run *run);
ob_status deposit_prepare_delta(ob_run *run);

// How many threads get an array as large as the grid: only as many as have particles enough to pay for it.
int deposit_workers(const ob_run *run);

// Zeroes the charge, and gives the run its program.
void deposit_install(ob_run *run, const deposit_program *program);

// Hands over up to DEPOSIT_RUN nodes, whose charge fits in the first-level cache, and clears it.
enum { DEPOSIT_RUN = 1024 };
void deposit_yield_run(const deposit_data *data, int64_t step, int64_t first, int count);

// Phases that hand over the grid. The first clears the charge, and the second keeps it.
deposit_phase deposit_yield_phase, deposit_keep_phase;

#endif
