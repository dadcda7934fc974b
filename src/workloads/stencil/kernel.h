// The stencil's maths for one cell, which every backend shares.
//
// A new cell is the first weight times its neighbour, then one fmaf for each further offset in row-major
// order. Every variant keeps that order, so all agree bit for bit.
#ifndef STENCIL_KERNEL_H
#define STENCIL_KERNEL_H

#include <offbench/kernel.h>

#include <math.h>

enum { STENCIL_GRID, STENCIL_SPARE }; // the buffers
enum { STENCIL_TAPS = 13 };

typedef enum stencil_shape { STENCIL_DIAMOND, STENCIL_LINE } stencil_shape;
typedef enum stencil_boundary { STENCIL_CLAMP, STENCIL_ZERO, STENCIL_WRAP, STENCIL_FIXED } stencil_boundary;

// What a variant finds behind run->problem. Small enough to pass to a kernel by value.
typedef struct stencil {
    int64_t height, width;
    stencil_shape shape;
    stencil_boundary boundary;
    float weights[STENCIL_TAPS];
} stencil;

// How far one step looks along each axis.
OB_INLINE int stencil_reach_x(stencil_shape shape) {
    return shape == STENCIL_LINE ? 1 : 2;
}
OB_INLINE int stencil_reach_y(stencil_shape shape) {
    return shape == STENCIL_LINE ? 0 : 2;
}

// The cell that stands in for position `i`, at most two beyond an axis of `n` cells. `zero` gets the nearest.
OB_INLINE int64_t stencil_nearby(stencil_boundary boundary, int64_t i, int64_t n) {
    const int64_t period = boundary == STENCIL_WRAP ? n : 0;
    return i < 0 ? ob_max(i + period, 0) : i >= n ? ob_min(i - period, n - 1) : i;
}

// The same for a position up to a few thousand beyond; but -1 where it reads a zero.
OB_INLINE int64_t stencil_source(stencil_boundary boundary, int64_t i, int64_t n) {
    if (i >= 0 && i < n)
        return i;
    if (boundary == STENCIL_ZERO)
        return -1;
    if (boundary != STENCIL_WRAP || (i >= -n && i < 2 * n))
        return stencil_nearby(boundary, i, n);
    // Only a tiny axis is left by more than its length, and 64-bit division is slow on a GPU.
    const int remainder = (int)i % (int)n;
    return remainder < 0 ? remainder + n : remainder;
}

// The value at any position, inside the grid or not.
OB_INLINE float stencil_read(const stencil *s, const float *grid, int64_t y, int64_t x) {
    const int64_t row = stencil_source(s->boundary, y, s->height);
    const int64_t column = stencil_source(s->boundary, x, s->width);
    return row < 0 || column < 0 ? 0.0F : grid[row * s->width + column];
}

// Whether the stencil round (y, x) lies within the grid.
OB_INLINE bool stencil_inside(const stencil *s, int64_t y, int64_t x) {
    const int rx = stencil_reach_x(s->shape), ry = stencil_reach_y(s->shape);
    return x >= rx && x < s->width - rx && y >= ry && y < s->height - ry;
}

// Adds a row's taps to a sum. `centre` points at the row's middle tap, `w` at its first weight.
OB_INLINE float stencil_add_row(float sum, const float *w, const float *centre, int reach) {
    OB_UNROLL
    for (int dx = -reach; dx <= reach; dx++)
        sum = fmaf(w[dx + reach], centre[dx], sum);
    return sum;
}

// The new value from pointers to the cell and to those one and two rows above and below it.
OB_INLINE float stencil_diamond(const float *w, const float *up2, const float *up, const float *cell,
                                const float *down, const float *down2) {
    float sum = w[0] * *up2;
    sum = stencil_add_row(sum, w + 1, up, 1);
    sum = stencil_add_row(sum, w + 4, cell, 2);
    sum = stencil_add_row(sum, w + 9, down, 1);
    return fmaf(w[12], *down2, sum);
}

OB_INLINE float stencil_line(const float *w, const float *cell) {
    return fmaf(w[2], cell[1], fmaf(w[1], cell[0], w[0] * cell[-1]));
}

// The new value of a cell that has all its neighbours in an array with rows of `pitch`.
OB_INLINE float stencil_at(stencil_shape shape, const float *w, const float *cell, int64_t pitch) {
    if (shape == STENCIL_LINE)
        return stencil_line(w, cell);
    return stencil_diamond(w, cell - 2 * pitch, cell - pitch, cell, cell + pitch, cell + 2 * pitch);
}

// The new value of any cell of the grid.
OB_INLINE float stencil_cell(const stencil *s, const float *grid, int64_t y, int64_t x) {
    if (stencil_inside(s, y, x))
        return stencil_at(s->shape, s->weights, grid + y * s->width + x, s->width);
    if (s->boundary == STENCIL_FIXED)
        return grid[y * s->width + x];
    float near[5][5];
    OB_UNROLL
    for (int j = 0; j < 5; j++) {
        const float *row = grid + stencil_nearby(s->boundary, y + j - 2, s->height) * s->width;
        OB_UNROLL
        for (int i = 0; i < 5; i++) {
            const bool outside =
                (uint64_t)(y + j - 2) >= (uint64_t)s->height || (uint64_t)(x + i - 2) >= (uint64_t)s->width;
            const float value = row[stencil_nearby(s->boundary, x + i - 2, s->width)];
            near[j][i] = outside && s->boundary == STENCIL_ZERO ? 0.0F : value;
        }
    }
    if (s->shape == STENCIL_LINE)
        return stencil_line(s->weights, &near[2][2]);
    return stencil_diamond(s->weights, &near[0][2], &near[1][2], &near[2][2], &near[3][2], &near[4][2]);
}

#endif
