// The CPU's inner loop: one step for a few rows at once, which share their loads.
//
// Unless rows are lifted, a cell's neighbours along a row come from shifting whole vectors. Loading them
// instead would cross a cache line each time, which costs most when the line isn't in the first-level cache
// yet.
#ifndef STENCIL_BLOCK_H
#define STENCIL_BLOCK_H

#include "tile.h"

#include <string.h>

// The rows of a block, its vectors side by side if lifted, and how far the diamond looks beyond them. More
// would spill registers.
enum { STENCIL_BLOCK = 4, STENCIL_ABREAST = 2, STENCIL_BEYOND = 2 };

// Functions take these by address, since each clone would pass them by value in another way.
typedef float stencil_vector
    __attribute__((vector_size(STENCIL_LANES * sizeof(float)), aligned(4), may_alias));

typedef struct stencil_weights {
    stencil_vector of[STENCIL_TAPS];
} stencil_weights;

OB_INLINE void stencil_spread_weights(const stencil *s, stencil_weights *weights) {
    for (int tap = 0; tap < STENCIL_TAPS; tap++)
        for (int i = 0; i < STENCIL_LANES; i++)
            weights->of[tap][i] = s->weights[tap];
}

// The lanes of two vectors from number `n` on.
#define STENCIL_LANES_FROM(first, second, n)                                                                 \
    (stencil_vector) __builtin_shufflevector(first, second, n, (n) + 1, (n) + 2, (n) + 3, (n) + 4, (n) + 5,  \
                                             (n) + 6, (n) + 7, (n) + 8, (n) + 9, (n) + 10, (n) + 11,         \
                                             (n) + 12, (n) + 13, (n) + 14, (n) + 15)

// The cells that lie `by` columns from those of the vector at `cells`. `layout` and `by` are constants.
OB_INLINE void stencil_shift(stencil_layout layout, const float *cells, int by, stencil_vector *shifted) {
    // As integers, which AVX-512 shifts without a register for the lanes' numbers.
    typedef int32_t words __attribute__((vector_size(sizeof(stencil_vector)), aligned(4), may_alias));
    const words *v = (const words *)cells;
    switch (layout == STENCIL_LIFTED ? 0 : by) {
    case -2: *shifted = STENCIL_LANES_FROM(v[-1], v[0], 14); break;
    case -1: *shifted = STENCIL_LANES_FROM(v[-1], v[0], 15); break;
    case 1: *shifted = STENCIL_LANES_FROM(v[0], v[1], 1); break;
    case 2: *shifted = STENCIL_LANES_FROM(v[0], v[1], 2); break;
    default: *shifted = (stencil_vector)v[by];
    }
}

OB_INLINE void stencil_add_product(stencil_vector *sum, const stencil_vector *a, const stencil_vector *b) {
#if __has_builtin(__builtin_elementwise_fma)
    *sum = __builtin_elementwise_fma(*a, *b, *sum);
#else
#pragma omp simd
    for (int i = 0; i < STENCIL_LANES; i++)
        (*sum)[i] = fmaf((*a)[i], (*b)[i], (*sum)[i]);
#endif
}

// How many vectors of a row are done at once. Shifts leave registers for only one.
OB_INLINE int stencil_abreast(stencil_layout layout) {
    return layout == STENCIL_LIFTED ? STENCIL_ABREAST : 1;
}

// As stencil_at, for `count` vectors from column `x` of `rows[0]` on, row by row. Their sums advance
// together, since each multiply-add waits for the one before it. `shape`, `layout` and `count` are constants.
OB_INLINE void stencil_sum(const stencil_weights *weights, stencil_shape shape, stencil_layout layout,
                           const float *const *rows, int64_t x, int count, stencil_vector *sums) {
    const bool turned = layout == STENCIL_TURNED;
    const int abreast = stencil_abreast(layout);
    int tap = 0;
    OB_UNROLL
    for (int dy = -STENCIL_BEYOND; dy <= STENCIL_BEYOND; dy++) {
        OB_UNROLL
        for (int dx = -STENCIL_BEYOND; dx <= STENCIL_BEYOND; dx++) {
            if (__builtin_abs(dy) > stencil_reach_y(shape) ||
                __builtin_abs(dy) + __builtin_abs(dx) > stencil_reach_x(shape))
                continue;
            OB_UNROLL
            for (int i = 0; i < count; i++) {
                const float *cells = rows[i / abreast + (turned ? dx : dy)] + x + i % abreast * STENCIL_LANES;
                stencil_vector value;
                stencil_shift(layout, cells, turned ? dy : dx, &value);
                if (tap == 0)
                    sums[i] = weights->of[0] * value;
                else
                    stencil_add_product(&sums[i], &weights->of[tap], &value);
            }
            tap++;
        }
    }
}

// Short rows don't repay a call of memcpy.
OB_INLINE void stencil_copy_cells(float *restrict to, int64_t to_stride, const float *restrict from,
                                  int64_t from_stride, int64_t count) {
    if (to_stride != 1 || from_stride != 1 || count < STENCIL_LANES) {
        for (int64_t i = 0; i < count; i++)
            to[i * to_stride] = from[i * from_stride];
    } else if (count > 16 * STENCIL_LANES) {
        memcpy(to, from, (size_t)count * sizeof *to);
    } else {
        for (int64_t i = 0; i < count; i += STENCIL_LANES) {
            const int64_t at = ob_min(i, count - STENCIL_LANES);
            memcpy(to + at, from + at, STENCIL_LANES * sizeof *to);
        }
    }
}

// Rows of the grid that will be wanted soon. The hardware doesn't foresee them while a tile works in cache.
typedef struct stencil_ahead {
    const float *cells;
    int64_t pitch, rows;
} stencil_ahead;

typedef struct stencil_block {
    float *in[STENCIL_BEYOND + STENCIL_BLOCK + STENCIL_BEYOND]; // from two rows above the first on
    int64_t apart;   // from each row to its result, which spares the registers more pointers
    int64_t columns; // whole vectors
    stencil_ahead ahead;
} stencil_block;

// `rows` is a constant too. `weights` is a copy that no store can change, so that it stays in registers.
OB_INLINE void stencil_advance_block(const stencil_weights *weights, stencil_shape shape,
                                     stencil_layout layout, int rows, const stencil_block *b) {
    const int abreast = stencil_abreast(layout);
    float *const *in = b->in + STENCIL_BEYOND;
    for (int64_t x = 0; x < b->columns; x += abreast * STENCIL_LANES) {
#pragma GCC unroll 1
        for (int64_t row = 0; row < b->ahead.rows; row++)
            for (int i = 0; i < abreast; i++)
                __builtin_prefetch(b->ahead.cells + row * b->ahead.pitch + x + i * STENCIL_LANES, 0, 2);
        stencil_vector sums[STENCIL_BLOCK * STENCIL_ABREAST];
        stencil_sum(weights, shape, layout, (const float *const *)in, x, rows * abreast, sums);
        OB_UNROLL
        for (int i = 0; i < rows * abreast; i++)
            ((stencil_vector *)(in[i / abreast] + (b->apart + x)))[i % abreast] = sums[i];
    }
}

#endif
