// Four neighbouring cells of a row, which move in one 16-byte access.
#ifndef STENCIL_QUADS_H
#define STENCIL_QUADS_H

#include "kernel.h"

// Loads 4, 2, 1 or no cells in one access, for which `cells` must be aligned. `count` is a constant.
OB_INLINE void stencil_load(float *values, const float *cells, int count) {
    if (count == 4) {
        const ob_vector4 v = *(const ob_vector4 *)cells;
        values[0] = v.x, values[1] = v.y, values[2] = v.z, values[3] = v.w;
    } else if (count == 2) {
        const ob_vector2 v = *(const ob_vector2 *)cells;
        values[0] = v.x, values[1] = v.y;
    } else if (count == 1) {
        values[0] = cells[0];
    }
}

// To team memory.
OB_INLINE void stencil_put_quad(float *cells, const float *values) {
    const ob_vector4 v = {values[0], values[1], values[2], values[3]};
    *(ob_vector4 *)cells = v;
}

// To a grid.
OB_INLINE void stencil_store_quad(float *cells, const float *values) {
    const ob_float4 quad = {values[0], values[1], values[2], values[3]};
    ob_store4(cells, quad);
}

// The same pointer, which Clang then knows to be to global memory. Accesses that might be to team memory are
// slower, and can't pass those that are.
OB_INLINE float *stencil_global(const float *cells) {
#if defined(OB_IN_PTX) && !defined(OB_IN_CUDA)
    __attribute__((address_space(1))) float *global;
    __asm__("cvta.to.global.u64 %0, %1;" : "=l"(global) : "l"(cells));
    return (float *)global;
#else
    return (float *)cells;
#endif
}

#endif
