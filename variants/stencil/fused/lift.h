// A second layout for a tile's rows, in which a cell's neighbours are in the same lane of the vectors beside
// it, so that a step needs no shifts. A row of n vectors is cut into a stretch of n cells for each lane. This
// is dimension lifting (Henretty and others, 2011).
#ifndef STENCIL_LIFT_H
#define STENCIL_LIFT_H

#include "block.h"

enum { STENCIL_LIFT_VECTORS = 4 }; // the fewest in a lifted row, and how many are converted at once

typedef float stencil_quad __attribute__((vector_size(4 * sizeof(float)), aligned(4), may_alias));

// Transposes each of the four squares of 4×4 cells that lie side by side in four vectors.
OB_INLINE void stencil_transpose_quads(stencil_vector *v) {
#define IN_QUADS(first, second, i, j, k, l)                                                                  \
    __builtin_shufflevector(first, second, i, j, k, l, (i) + 4, (j) + 4, (k) + 4, (l) + 4, (i) + 8, (j) + 8, \
                            (k) + 8, (l) + 8, (i) + 12, (j) + 12, (k) + 12, (l) + 12)
    const stencil_vector a = IN_QUADS(v[0], v[1], 0, 16, 1, 17), b = IN_QUADS(v[0], v[1], 2, 18, 3, 19);
    const stencil_vector c = IN_QUADS(v[2], v[3], 0, 16, 1, 17), d = IN_QUADS(v[2], v[3], 2, 18, 3, 19);
    v[0] = IN_QUADS(a, c, 0, 1, 16, 17), v[1] = IN_QUADS(a, c, 2, 3, 18, 19);
    v[2] = IN_QUADS(b, d, 0, 1, 16, 17), v[3] = IN_QUADS(b, d, 2, 3, 18, 19);
#undef IN_QUADS
}

// From `cells` in their usual order to a lifted row.
OB_INLINE void stencil_lift(float *row, const float *cells, int64_t vectors) {
    for (int64_t next = 0; next < vectors; next += 4) {
        const int64_t at = ob_min(next, vectors - 4);
        stencil_vector v[4];
        OB_UNROLL
        for (int i = 0; i < 4; i++) {
#define OF_LANE(lane) *(const stencil_quad *)(cells + (i + (lane)) * vectors + at)
            v[i] = __builtin_shufflevector(
                __builtin_shufflevector(OF_LANE(0), OF_LANE(4), 0, 1, 2, 3, 4, 5, 6, 7),
                __builtin_shufflevector(OF_LANE(8), OF_LANE(12), 0, 1, 2, 3, 4, 5, 6, 7), 0, 1, 2, 3, 4, 5, 6,
                7, 8, 9, 10, 11, 12, 13, 14, 15);
#undef OF_LANE
        }
        stencil_transpose_quads(v);
        OB_UNROLL
        for (int i = 0; i < 4; i++)
            ((stencil_vector *)row)[at + i] = v[i];
    }
}

// And back.
OB_INLINE void stencil_lower(float *cells, const float *row, int64_t vectors) {
    for (int64_t next = 0; next < vectors; next += 4) {
        const int64_t at = ob_min(next, vectors - 4);
        stencil_vector v[4];
        OB_UNROLL
        for (int i = 0; i < 4; i++)
            v[i] = ((const stencil_vector *)row)[at + i];
        stencil_transpose_quads(v);
        OB_UNROLL
        for (int i = 0; i < 4; i++) {
#define TO_LANE(lane)                                                                                        \
    *(stencil_quad *)(cells + (i + (lane)) * vectors + at) =                                                 \
        __builtin_shufflevector(v[i], v[i], lane, (lane) + 1, (lane) + 2, (lane) + 3)
            TO_LANE(0), TO_LANE(4), TO_LANE(8), TO_LANE(12);
#undef TO_LANE
        }
    }
}

// Continues each lane's stretch by two vectors at both ends, with the cells of the lanes beside it.
OB_INLINE void stencil_join_lanes(float *row, int64_t vectors) {
    stencil_vector *v = (stencil_vector *)row;
    OB_UNROLL
    for (int i = 0; i < STENCIL_BEYOND; i++) {
        v[-1 - i] = STENCIL_LANES_FROM(v[vectors - 1 - i], v[vectors - 1 - i], 15);
        v[vectors + i] = STENCIL_LANES_FROM(v[i], v[i], 1);
    }
}

#endif
