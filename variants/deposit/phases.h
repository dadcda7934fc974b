// The CPU strategies as lists of phases. Every thread runs each phase, with a barrier between.
#ifndef DEPOSIT_PHASES_H
#define DEPOSIT_PHASES_H

#include "common.h"

// `step` is -1 on entering, and the number of steps done on leaving.
typedef void deposit_phase(const void *state, int64_t step, int thread, int threads);

// Runs a list of phases, which ends with NULL, for each of `steps` from `first` on.
void deposit_run_phases(ob_run *run, deposit_phase *const *phases, int64_t first, int64_t steps);

// The same as a variant's steps, each of them one pass over the particles.
ob_status deposit_run_steps(ob_run *run, deposit_phase *const *phases, int64_t steps);

// How many threads get an array as large as the grid: only as many as have particles enough to pay for it.
int deposit_workers(const ob_run *run);

void deposit_zero_charge(const ob_run *run);

// Hands over up to DEPOSIT_RUN nodes, whose charge fits in the first-level cache, and clears it.
enum { DEPOSIT_RUN = 1024 };
void deposit_yield_run(const deposit_data *data, int64_t step, int64_t first, int count);

// Phases that hand over the grid. The first clears the charge, and the second keeps it.
deposit_phase deposit_yield_phase, deposit_keep_phase;

#endif
