// What the GPU variants share: births, and clearing and yielding the grid. plain/gpu.h defines these, in C
// for omp-target and in C++ for cuda, so each backend's files find their own.
#ifndef DEPOSIT_GRID_GPU_H
#define DEPOSIT_GRID_GPU_H

#include "common.h"

#include <offbench/launch_gpu.h>

enum { DEPOSIT_TEAM = 256 };

// The arguments of a kernel that needs no more.
typedef struct deposit_step {
    deposit_data data;
    int64_t step;
} deposit_step;

static inline deposit_step deposit_step_of(const ob_run *run, int64_t step) {
    const deposit_step s = {*(const deposit_data *)run->state, step};
    return s;
}

ob_status deposit_clear_on_gpu(ob_run *run);

// A `prepare` for a variant with nothing but one cleared grid.
ob_status deposit_prepare_on_gpu(ob_run *run);

// Puts the step's newborn in their slots.
ob_status deposit_bear_on_gpu(ob_run *run, int64_t step);

// Hands over the grid, and clears the charge for the next step unless it is to be kept.
ob_status deposit_yield_on_gpu(ob_run *run, int64_t step, bool keep);

#endif
