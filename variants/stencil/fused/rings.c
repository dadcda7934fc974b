// Goes down a strip of a band's columns. Each step of the pass is a level with a ring of 8 rows: four new
// rows enter level 0, and every level then makes four rows from the eight of the level before.
#include "band.h"
#include "rows.h"

#include <offbench/host.h>

#include <string.h>

enum { RING = 8, BLOCK = STENCIL_BLOCK, LANES = STENCIL_LANES, HALO = 2 * STENCIL_RING_DEPTH };
// A row of a ring has a vector of slack at each end, so that the loops need no edges.
enum { SLACK = LANES, MOST_PITCH = STENCIL_RING_COLUMNS + 2 * (HALO + SLACK) };

typedef struct strip {
    const stencil *s;
    const float *from;
    float *to;
    int depth;
    bool streams;        // the grid is too big for the cache, so results go straight to memory
    int64_t top, bottom; // the rows to write
    int64_t left, columns;
    int64_t span, pitch; // floats computed in a ring's row, and between rows
    float *rings;
    const float *zeros;
} strip;

// Points at the strip's first column, with the halo before it.
static float *ring_row(const strip *t, int level, int64_t y) {
    return t->rings + (level * RING + (y & (RING - 1))) * t->pitch + SLACK + HALO;
}

// Four rows at once need 28 loads a vector instead of 52.
OB_VECTORISED static void diamond_block(const stencil *shared, const float *const *in, float *const *out,
                                        int64_t span) {
    const stencil s = *shared;
    const float *r0 = in[0], *r1 = in[1], *r2 = in[2], *r3 = in[3];
    const float *r4 = in[4], *r5 = in[5], *r6 = in[6], *r7 = in[7];
    float *o0 = out[0], *o1 = out[1], *o2 = out[2], *o3 = out[3];
#pragma omp simd
    for (int64_t i = -HALO; i < span - HALO; i++) {
        const float v0 = stencil_diamond(s.weights, r0 + i, r1 + i, r2 + i, r3 + i, r4 + i);
        const float v1 = stencil_diamond(s.weights, r1 + i, r2 + i, r3 + i, r4 + i, r5 + i);
        const float v2 = stencil_diamond(s.weights, r2 + i, r3 + i, r4 + i, r5 + i, r6 + i);
        const float v3 = stencil_diamond(s.weights, r3 + i, r4 + i, r5 + i, r6 + i, r7 + i);
        o0[i] = v0, o1[i] = v1, o2[i] = v2, o3[i] = v3;
    }
}

static void load_row(const strip *t, int64_t y) {
    const stencil *s = t->s;
    if (s->boundary != STENCIL_WRAP && (y < 0 || y >= s->height))
        return;
    const float *cells = t->from + stencil_source(s->boundary, y, s->height) * s->width;
    float *row = ring_row(t, 0, y);
    const int64_t halo = (int64_t)t->depth * stencil_reach_x(s->shape);
    const int64_t begin = t->left - halo, end = t->left + t->columns + halo;
    const int64_t inner_begin = ob_max(begin, 0), inner_end = ob_min(end, s->width);
    memcpy(row + (inner_begin - t->left), cells + inner_begin,
           (size_t)(inner_end - inner_begin) * sizeof *row);
    for (int64_t x = begin == inner_begin ? inner_end : begin; x < end; x = x == -1 ? inner_end : x + 1) {
        const int64_t column = stencil_source(s->boundary, x, s->width);
        row[x - t->left] = column < 0 ? 0.0F : cells[column];
    }
}

// The hardware doesn't foresee a strip's next rows, which lie a whole row of the grid apart.
static void prefetch_row(const strip *t, int64_t y) {
    if (!t->streams || y < 0 || y >= t->s->height)
        return;
    const float *cells = t->from + y * t->s->width + t->left;
    for (int64_t i = 0; i < t->columns; i += LANES)
        __builtin_prefetch(cells + i, 0, 2);
}

// A wrapped grid goes on beyond its edges like anywhere else. The other boundaries are put back each step.
static void mend_edges(const strip *t, int level, int64_t y) {
    const stencil *s = t->s;
    float *row = ring_row(t, level, y);
    const float *before = ring_row(t, level - 1, y);
    const int64_t last = s->width - 1 - t->left;
    const bool has_first = t->left == 0, has_last = last < t->columns + HALO;
    if (s->boundary != STENCIL_FIXED) {
        const bool clamps = s->boundary == STENCIL_CLAMP;
        if (has_first)
            row[-2] = row[-1] = clamps ? row[0] : 0.0F;
        if (has_last)
            row[last + 2] = row[last + 1] = clamps ? row[last] : 0.0F;
    } else if (y < stencil_reach_y(s->shape) || y >= s->height - stencil_reach_y(s->shape)) {
        memcpy(row - HALO, before - HALO, (size_t)t->span * sizeof *row);
    } else {
        for (int i = 0; i < stencil_reach_x(s->shape); i++) {
            if (has_first)
                row[i] = before[i];
            if (last - i < t->columns + HALO)
                row[last - i] = before[last - i];
        }
    }
}

// Makes rows `y` to `y + BLOCK` of a level. Those that no later level needs may hold anything.
static void advance_block(const strip *t, int level, int64_t y) {
    const stencil *s = t->s;
    if (s->shape == STENCIL_LINE) {
        for (int64_t row = y; row < ob_min(y + BLOCK, t->bottom); row++)
            stencil_line_cells(s, ring_row(t, level - 1, row) - HALO, ring_row(t, level, row) - HALO,
                               t->span);
    } else {
        const float *in[RING];
        float *out[BLOCK];
        for (int j = 0; j < RING; j++) {
            const int64_t row = y + j - 2;
            if (s->boundary == STENCIL_WRAP || (row >= 0 && row < s->height))
                in[j] = ring_row(t, level - 1, row);
            else
                in[j] = s->boundary == STENCIL_ZERO ? t->zeros
                                                    : ring_row(t, level - 1, row < 0 ? 0 : s->height - 1);
        }
        for (int j = 0; j < BLOCK; j++)
            out[j] = ring_row(t, level, y + j);
        diamond_block(s, in, out, t->span);
    }
    for (int j = 0; j < BLOCK && s->boundary != STENCIL_WRAP; j++)
        mend_edges(t, level, y + j);
}

static void store_row(const strip *t, int64_t y) {
    float *cells = t->to + y * t->s->width + t->left;
    if (t->streams)
        ob_stream_copy(cells, ring_row(t, t->depth, y), (size_t)t->columns * sizeof *cells);
    else
        memcpy(cells, ring_row(t, t->depth, y), (size_t)t->columns * sizeof *cells);
}

static void advance_strip(const strip *t) {
    const int64_t reach = stencil_reach_y(t->s->shape), lag = t->depth * reach;
    for (int64_t head = t->top - lag; head < t->bottom + lag; head += BLOCK) {
        for (int64_t y = head; y < ob_min(head + BLOCK, t->bottom + lag); y++)
            load_row(t, y);
        for (int level = 1; level <= t->depth; level++) {
            for (int j = (level - 1) * BLOCK / t->depth; j < level * BLOCK / t->depth; j++)
                prefetch_row(t, head + BLOCK + j);
            const int64_t y = head - level * reach;
            if (y + BLOCK > t->top - (t->depth - level) * reach)
                advance_block(t, level, y);
        }
        for (int64_t y = ob_max(head - lag, t->top); y < ob_min(head - lag + BLOCK, t->bottom); y++)
            store_row(t, y);
    }
}

size_t stencil_ring_floats(void) {
    return (size_t)((STENCIL_RING_DEPTH + 1) * RING + 1) * MOST_PITCH;
}

void stencil_advance_strip(const stencil_band *band, int64_t left, int64_t columns, bool streams) {
    const int64_t span = ob_pieces(columns, LANES) * LANES + HALO + HALO;
    const strip t = {
        .s = band->s,
        .from = band->from,
        .to = band->to,
        .depth = (int)band->depth,
        .streams = streams,
        .top = band->top,
        .bottom = band->bottom,
        .left = left,
        .columns = columns,
        .span = span,
        .pitch = span + SLACK + SLACK,
        .rings = band->scratch + MOST_PITCH,
        .zeros = band->scratch + SLACK + HALO,
    };
    memset(band->scratch, 0, (size_t)t.pitch * sizeof(float));
    advance_strip(&t);
}
