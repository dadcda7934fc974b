#include "rows.h"

#include <offbench/host.h>

#include <string.h>

// Streamed pieces are short, so that reading and writing memory overlap.
enum { PIECE = 4096, STREAMED_PIECE = 256, LANES = STENCIL_LANES };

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
                                      int64_t left, int64_t right, bool streams) {
    const stencil s = *shared; // a copy that no store can change, so its weights stay in registers
    const int64_t reach = stencil_reach_x(s.shape), piece = streams ? STREAMED_PIECE : PIECE;
    float *row = to + y * s.width;
    const int64_t begin = ob_clamp(reach, left, right), end = ob_clamp(s.width - reach, begin, right);
    for (int64_t x = left; x < begin; x++)
        row[x] = stencil_cell(&s, from, y, x);
    for (int64_t x = end; x < right; x++)
        row[x] = stencil_cell(&s, from, y, x);
    for (int64_t x = begin, count = 0; x < end; x += count) {
        // Pieces end where a cache line of the result does.
        count = ob_min(piece - (int64_t)((uintptr_t)(row + x) / sizeof *row % LANES), end - x);
        const float *in[5];
        for (int j = 0; j < 5; j++) {
            const int64_t source = stencil_source(s.boundary, y + j - 2, s.height);
            in[j] = source < 0 ? zeros + 1 : from + source * s.width + x;
        }
        // Only one row in five is new, which leaves the hardware too few misses to overlap.
        for (int64_t i = 0; streams && y + 3 < s.height && i < count; i += LANES)
            __builtin_prefetch(from + (y + 3) * s.width + x + i, 0, 2);
        float held[STREAMED_PIECE];
        float *out = streams ? held : row + x;
        // Doing a few cells twice, in one more whole vector, is quicker than doing the rest one by one.
        advance_cells(&s, in, out, 0, count < LANES ? count : count / LANES * LANES);
        if (count > LANES && count % LANES)
            advance_cells(&s, in, out, count - LANES, count);
        if (streams)
            ob_stream_copy(row + x, held, (size_t)count * sizeof *row);
    }
}

void stencil_row(const stencil *s, const float *from, float *to, int64_t y, int64_t left, int64_t right,
                 bool streams) {
    const int reach = stencil_reach_y(s->shape);
    if (s->boundary == STENCIL_FIXED && (y < reach || y >= s->height - reach))
        memcpy(to + y * s->width + left, from + y * s->width + left, (size_t)(right - left) * sizeof *to);
    else
        advance_row(s, from, to, y, left, right, streams);
}

OB_VECTORISED static void line_cells(const stencil *shared, const float *in, float *out, int64_t count) {
    const stencil s = *shared;
#pragma omp simd
    for (int64_t i = 0; i < count; i++)
        out[i] = stencil_line(s.weights, in + i);
}

void stencil_line_cells(const stencil *s, const float *in, float *out, int64_t count) {
    line_cells(s, in, out, count);
}
