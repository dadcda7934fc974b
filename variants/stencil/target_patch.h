// What the OpenMP target variants share: a way to pass the stencil, and the patch kernel, which `fused` also
// uses for a single step.
#ifndef STENCIL_TARGET_PATCH_H
#define STENCIL_TARGET_PATCH_H

#include "common.h"
#include "patch.h"

// Scalars reach a target region as kernel arguments, in constant memory. A struct would cost an allocation
// and a copy on every launch. So it is split before the region and joined inside it.
#define STENCIL_SPLIT(s)                                                                                     \
    const int64_t height = (s)->height, width = (s)->width;                                                  \
    const stencil_shape shape = (s)->shape;                                                                  \
    const stencil_boundary boundary = (s)->boundary;                                                         \
    const float *w = (s)->weights;                                                                           \
    const float w0 = w[0], w1 = w[1], w2 = w[2], w3 = w[3], w4 = w[4], w5 = w[5], w6 = w[6];                 \
    const float w7 = w[7], w8 = w[8], w9 = w[9], w10 = w[10], w11 = w[11], w12 = w[12]
#define STENCIL_JOINED                                                                                       \
    {                                                                                                        \
        height, width, shape, boundary, {                                                                    \
            w0, w1, w2, w3, w4, w5, w6, w7, w8, w9, w10, w11, w12                                            \
        }                                                                                                    \
    }

static inline void launch_patches(const ob_run *run, const float *from, float *to) {
    const stencil *problem = run->problem;
    STENCIL_SPLIT(problem);
    const int64_t threads = stencil_patch_threads(problem);
    const int teams = (int)ob_pieces(threads, STENCIL_PATCH_TEAM);
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(from, to)                 \
    num_teams(teams) thread_limit(STENCIL_PATCH_TEAM)
    for (int64_t i = 0; i < threads; i++) {
        const stencil s = STENCIL_JOINED;
        stencil_patch(&s, from, to, i, width % 4 == 0);
    }
}

#endif
