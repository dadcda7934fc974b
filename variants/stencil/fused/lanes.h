// What strips and windows both do within a thread. Off a GPU a warp is one thread with all its lanes'
// columns, whose loops stay loops.
#ifndef STENCIL_LANES_H
#define STENCIL_LANES_H

#include "patch/quads.h"

#include <offbench/launch/fetch.h>

// The unfinished sums of four rows in one column: of[0] has had one row of taps, of[3] four.
typedef struct stencil_sums {
    float of[4];
} stencil_sums;

// Takes the next row round `centre`, and finishes the cell two rows above. Rows arrive in the order of the
// taps, so each sum is added up as the definition says, and no row needs keeping.
OB_INLINE float stencil_feed(const float *w, stencil_sums *sums, const float *centre) {
    const float done = fmaf(w[12], *centre, sums->of[3]);
    sums->of[3] = stencil_add_row(sums->of[2], w + 9, centre, 1);
    sums->of[2] = stencil_add_row(sums->of[1], w + 4, centre, 2);
    sums->of[1] = stencil_add_row(sums->of[0], w + 1, centre, 1);
    sums->of[0] = w[0] * *centre;
    return done;
}

// The `value` of the lane on one `side` (-1 or 1) of this one. At a warp's end it is the lane's own.
OB_INLINE float stencil_from_lane(float value, int side) {
#if defined(OB_IN_CUDA)
    return side < 0 ? __shfl_up_sync(UINT32_MAX, value, 1) : __shfl_down_sync(UINT32_MAX, value, 1);
#elif defined(OB_IN_PTX)
    return side < 0 ? __nvvm_shfl_sync_up_f32(UINT32_MAX, value, 1, 0)
                    : __nvvm_shfl_sync_down_f32(UINT32_MAX, value, 1, OB_WARP - 1);
#else
    (void)side;
    return value;
#endif
}

// A `value` that all the warp's lanes have. Once the assembler knows that, it trusts them to branch alike,
// and keeps the weights in the registers that a warp shares.
OB_INLINE int stencil_uniform(int value) {
#if defined(OB_IN_CUDA)
    return __shfl_sync(UINT32_MAX, value, 0);
#elif defined(OB_IN_PTX)
    return __nvvm_shfl_sync_idx_i32(UINT32_MAX, value, 0, OB_WARP - 1);
#else
    return value;
#endif
}

// Starts to copy 1 or 4 aligned cells from a grid to team memory.
OB_INLINE void stencil_fetch(float *place, const float *cells, int count) {
    if (count == 4)
        OB_START_FETCH((ob_vector4 *)place, (const ob_vector4 *)cells);
    else
        OB_START_FETCH(place, cells);
}

#endif
