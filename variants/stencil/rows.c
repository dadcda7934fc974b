#include "rows.h"

#include <string.h>

enum { PIECE = 4096, LANES = STENCIL_LANES };

// Stands in for a piece of a row beyond a `zero` boundary.
static const float zeros[PIECE + 2];

OB_INLINE void advance_cells(const stencil *s, const float *const *in, float *out, int64_t begin,
                             int64_t end) {
    if (s->shape == STENCIL_LINE) {
#pragma omp simd
        for (int64_t i = begin; i < end; i++)
            out[i] = stencil_line(s->weights, in[2] + i);
    } else {
#pragma omp simd
        for (int64_t i = begin; i < end; i++)
            out[i] = stencil_diamond(s->weights, in[0] + i, in[1] + i, in[2] + i, in[3] + i, in[4] + i);
    }
}

OB_VECTORISED static void advance_row(const stencil *shared, const float *from, float *to, int64_t y,
                                      int64_t left, int64_t right) {
    const stencil s = *shared; // a copy that no store can change, so its weights stay in registers
    const int64_t reach = stencil_reach_x(s.shape);
    float *row = to + y * s.width;
    const int64_t begin = ob_clamp(reach, left, right), end = ob_clamp(s.width - reach, begin, right);
    for (int64_t x = left; x < begin; x++)
        row[x] = stencil_cell(&s, from, y, x);
    for (int64_t x = end; x < right; x++)
        row[x] = stencil_cell(&s, from, y, x);
    for (int64_t x = begin, count = 0; x < end; x += count) {
        // Pieces end where a cache line of the result does.
        count = ob_min(PIECE - (int64_t)((uintptr_t)(row + x) / sizeof *row % LANES), end - x);
        const float *in[5];
        for (int j = 0; j < 5; j++) {
            const int64_t source = stencil_source(s.boundary, y + j - 2, s.height);
            in[j] = source < 0 ? zeros + 1 : from + source * s.width + x;
        }
        float *out = row + x;
        // Doing a few cells twice, in one more whole vector, is quicker than doing the rest one by one.
        advance_cells(&s, in, out, 0, count < LANES ? count : count / LANES * LANES);
        if (count > LANES && count % LANES)
            advance_cells(&s, in, out, count - LANES, count);
    }
}

void stencil_row(const stencil *s, const float *from, float *to, int64_t y, int64_t left, int64_t right) {
    const int reach = stencil_reach_y(s->shape);
    if (s->boundary == STENCIL_FIXED && (y < reach || y >= s->height - reach))
        memcpy(to + y * s->width + left, from + y * s->width + left, (size_t)(right - left) * sizeof *to);
    else
        advance_row(s, from, to, y, left, right);
}
