// What the OpenMP target variants share: a way to pass the problem, and the start and end of a solve.
#ifndef FRONTIER_TARGET_SOLVE_H
#define FRONTIER_TARGET_SOLVE_H

#include "gpu.h"

#include <omp.h>

// Scalars reach a target region as kernel arguments, where a struct would cost a copy on every launch.
// So the problem is split before the region and joined inside it.
#define FRONTIER_SPLIT(f)                                                                                    \
    const int64_t nx = (f)->nx, ny = (f)->ny, nz = (f)->nz, *c = (f)->cost;                                  \
    const int64_t c1 = c[1], c2 = c[2], c3 = c[3], c4 = c[4], c5 = c[5], c6 = c[6], c7 = c[7];               \
    const int reach = (f)->reach
#define FRONTIER_JOINED ((frontier){nx, ny, nz, reach, {0, c1, c2, c3, c4, c5, c6, c7}})

// Clang would give these kernels about 100 registers a thread, where nvcc needs 48 to 64.
#define FRONTIER_LEAN(threads) OB_TEAMS_OF(threads, 1024)

static inline ob_status frontier_fetch(const ob_run *run, void *to, const void *from, size_t bytes) {
    return omp_target_memcpy(to, from, bytes, 0, 0, omp_get_initial_device(), run->device) == 0
               ? OB_OK
               : ob_fail(OB_FAILED, "can't read a counter from the device");
}

static inline ob_status frontier_zero_tally(const ob_run *run) {
    static const frontier_tally zero;
    return omp_target_memcpy(run->state, &zero, sizeof zero, 0, 0, run->device, omp_get_initial_device()) == 0
               ? OB_OK
               : ob_fail(OB_FAILED, "can't clear the device's counters");
}

// In omp_target.c. The first makes every key far and marks the seeds alone; the second is all of `mask`.
ob_status frontier_target_start_masks(ob_run *run);
ob_status frontier_target_mask(ob_run *run, int64_t steps);

// Solves `steps` times, each time copying the labels out of the keys.
ob_status frontier_target_solve(ob_run *run, int64_t steps, ob_status (*find_keys)(ob_run *));

#endif
