// Bookkeeping that every stencil variant shares.
#ifndef STENCIL_COMMON_H
#define STENCIL_COMMON_H

#include "kernel.h"

#include <offbench/variant.h>

// The grid that pass number `pass` reads, counting from the last stencil_passed. It writes the next one.
static inline float *stencil_grid(const ob_run *run, int64_t pass) {
    return (float *)run->buffers[pass % 2 ? STENCIL_SPARE : STENCIL_GRID];
}

// After passes that went to and fro between the two grids, one launch each: leaves the result in its slot.
static inline void stencil_passed(ob_run *run, int64_t passes) {
    if (passes % 2)
        ob_exchange(run, STENCIL_GRID, STENCIL_SPARE);
    run->passes += passes;
    run->launches += passes;
}

#define STENCIL_PLAIN "one pass a step, straight from memory"
#define STENCIL_SHARED "tiles with halos in team memory"
#define STENCIL_PATCH "a thread keeps 4 columns of several rows in registers"
#define STENCIL_FUSED "several steps a pass"

#endif
