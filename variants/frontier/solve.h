// How a solve starts and ends on the CPU.
#ifndef FRONTIER_SOLVE_H
#define FRONTIER_SOLVE_H

#include "common.h"

// Gives the seeds their keys, and makes all others far. Returns whether there was a seed.
bool frontier_seed_keys(const ob_run *run, ob_range voxels);
void frontier_copy_labels(const ob_run *run, ob_range voxels);

// Solves `steps` times. All threads call `find_keys`, which returns after a barrier when the keys are final.
typedef void frontier_search(ob_thread *self);
ob_status frontier_solve_on_threads(ob_run *run, int64_t steps, frontier_search *find_keys);

// In mask/cpu.c, for `tiles` to fall back on.
ob_status frontier_prepare_mask_on_threads(ob_run *run);
frontier_search frontier_sweep_mask_on_threads;

#endif
