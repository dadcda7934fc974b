// Bookkeeping that every stencil variant shares.
#ifndef STENCIL_COMMON_H
#define STENCIL_COMMON_H

#include "kernel.h"

#include <offbench/launch.h>

// The grid that pass number `pass` reads, counting from the last stencil_passed. It writes the next one.
static inline float *stencil_grid(const ob_run *run, int64_t pass) {
    return (float *)run->buffers[pass % 2 ? STENCIL_SPARE : STENCIL_GRID];
}

// After passes that went to and fro between the two grids: leaves the result in its slot.
static inline void stencil_passed(ob_run *run, int64_t passes) {
    if (passes % 2)
        ob_exchange(run, STENCIL_GRID, STENCIL_SPARE);
    run->passes += passes;
}

// The arguments of a kernel that makes one pass.
typedef struct stencil_grids {
    stencil s;
    const float *from;
    float *to;
} stencil_grids;

static inline stencil_grids stencil_grids_for(const ob_run *run, int64_t pass) {
    const stencil_grids grids = {*(const stencil *)run->problem, stencil_grid(run, pass),
                                 stencil_grid(run, pass + 1)};
    return grids;
}

// For a GPU variant with a launch for each step.
static inline ob_status stencil_launch_steps(ob_run *run, int64_t steps,
                                             ob_status (*launch)(ob_run *, stencil_grids)) {
    for (int64_t step = 0; step < steps; step++)
        OB_TRY(launch(run, stencil_grids_for(run, step)));
    stencil_passed(run, steps);
    return OB_OK;
}

// In plain/omp_target.c.
ob_status stencil_launch_plain(ob_run *run, stencil_grids grids);

#define STENCIL_PLAIN "one pass a step, straight from memory"
#define STENCIL_FUSED "several steps a pass"

#endif
