// A band and the rows that its steps reach are copied to a slab with padded rows, and the steps go to and fro
// between two such slabs. The boundary is put back each step, so nothing beyond the grid's sides is computed,
// and a band that is the whole grid can take any number of steps.
#include "band.h"
#include "rows.h"

#include <offbench/host.h>

#include <string.h>

enum { LANES = STENCIL_LANES, BLOCK = STENCIL_BLOCK, BEYOND = 2 };

typedef struct span {
    int64_t top, bottom;
} span;

typedef struct slab {
    float *cells;
    int64_t top; // the grid's row that `cells` points at
    int64_t pitch;
} slab;

static float *row_of(slab held, int64_t y) {
    return held.cells + (y - held.top) * held.pitch;
}

// An odd number of cache lines, so that the rows of a block don't compete for one set.
static int64_t pitch_of(const stencil *s) {
    return ((ob_pieces(s->width, LANES) + 1) | 1) * LANES;
}

// With room for the boundary's rows, and for the rest of the last block.
static int64_t floats_of(const stencil *s, int64_t rows) {
    return (BEYOND + rows + BEYOND + BLOCK) * pitch_of(s);
}

// The rows that the band's own depend on, `steps` earlier. A part of a wrapped grid goes on beyond its ends.
static span rows_needed(const stencil_band *band, int64_t steps) {
    const stencil *s = band->s;
    const int64_t reach = steps * stencil_reach_y(s->shape);
    const span rows = {band->top - reach, band->bottom + reach};
    if (s->boundary == STENCIL_WRAP && band->bottom - band->top < s->height)
        return rows;
    return (span){ob_max(rows.top, 0), ob_min(rows.bottom, s->height)};
}

// Fills whole vectors and blocks, and what lies beyond the cells asked for may hold anything.
OB_VECTORISED static void advance_diamonds(const stencil *shared, const float *in, float *out, int64_t rows) {
    const stencil s = *shared;
    const int64_t pitch = pitch_of(&s);
    for (int64_t y = 0; y < rows; y += BLOCK) {
        for (int64_t x = y * pitch; x < y * pitch + s.width; x += LANES) {
#pragma omp simd
            for (int i = 0; i < LANES; i++) {
                const float *cell = in + x + i;
                const float v0 = stencil_at(STENCIL_DIAMOND, s.weights, cell, pitch);
                const float v1 = stencil_at(STENCIL_DIAMOND, s.weights, cell + pitch, pitch);
                const float v2 = stencil_at(STENCIL_DIAMOND, s.weights, cell + 2 * pitch, pitch);
                const float v3 = stencil_at(STENCIL_DIAMOND, s.weights, cell + 3 * pitch, pitch);
                float *result = out + x + i;
                result[0] = v0, result[pitch] = v1, result[2 * pitch] = v2, result[3 * pitch] = v3;
            }
        }
    }
}

static void pad_row(const stencil *s, slab held, int64_t y) {
    const int64_t source = stencil_source(s->boundary, y, s->height);
    if (source < 0)
        memset(row_of(held, y), 0, (size_t)s->width * sizeof(float));
    else
        memcpy(row_of(held, y), row_of(held, source), (size_t)s->width * sizeof(float));
}

// Surrounds the rows that a slab `has` with the boundary's cells, as far as making the rows `wanted` reads.
static void pad(const stencil *s, slab held, span has, span wanted) {
    const int64_t reach = stencil_reach_y(s->shape), width = s->width;
    for (int64_t y = wanted.top - reach; y < has.top; y++)
        pad_row(s, held, y);
    for (int64_t y = has.bottom; y < wanted.bottom + reach; y++)
        pad_row(s, held, y);
    const int64_t columns[] = {-2, -1, width, width + 1};
    int64_t sources[4];
    for (int i = 0; i < 4; i++)
        sources[i] = stencil_nearby(s->boundary, columns[i], width);
    const bool zero = s->boundary == STENCIL_ZERO;
    // The diamond's top and bottom rows have only their middle tap.
    for (int64_t y = wanted.top - reach / 2; y < wanted.bottom + reach / 2; y++) {
        float *row = row_of(held, y);
        for (int i = 0; i < 4; i++)
            row[columns[i]] = zero ? 0.0F : row[sources[i]];
    }
}

static void keep_fixed_cells(const stencil *s, slab before, slab after, span rows) {
    const int64_t reach = stencil_reach_y(s->shape), last = s->width - 1;
    const int64_t second = ob_min(stencil_reach_x(s->shape) - 1, last);
    for (int64_t y = rows.top; y < rows.bottom; y++) {
        const float *old = row_of(before, y);
        float *row = row_of(after, y);
        if (y < reach || y >= s->height - reach)
            memcpy(row, old, (size_t)s->width * sizeof *row);
        row[0] = old[0], row[second] = old[second];
        row[last] = old[last], row[last - second] = old[last - second];
    }
}

size_t stencil_slab_floats(const stencil *s, int64_t rows, int64_t depth) {
    const int64_t overlap = rows < s->height ? 2 * depth * stencil_reach_y(s->shape) : 0;
    return 2 * (size_t)floats_of(s, rows + overlap);
}

void stencil_advance_slab(const stencil_band *band) {
    const stencil *s = band->s;
    const size_t row_bytes = (size_t)s->width * sizeof(float);
    span has = rows_needed(band, band->depth);
    slab in = {band->scratch + BEYOND * pitch_of(s), has.top, pitch_of(s)}, out = in;
    out.cells += floats_of(s, has.bottom - has.top);
    for (int64_t y = has.top; y < has.bottom; y++)
        memcpy(row_of(in, y), band->from + stencil_source(s->boundary, y, s->height) * s->width, row_bytes);
    for (int64_t step = 1; step <= band->depth; step++) {
        const span wanted = rows_needed(band, band->depth - step);
        if (s->boundary != STENCIL_FIXED)
            pad(s, in, has, wanted);
        const int64_t rows = wanted.bottom - wanted.top;
        if (s->shape == STENCIL_LINE)
            stencil_line_cells(s, row_of(in, wanted.top), row_of(out, wanted.top), rows * in.pitch);
        else
            advance_diamonds(s, row_of(in, wanted.top), row_of(out, wanted.top), rows);
        if (s->boundary == STENCIL_FIXED)
            keep_fixed_cells(s, in, out, wanted);
        const slab spent = in;
        in = out, out = spent, has = wanted;
    }
    for (int64_t y = band->top; y < band->bottom; y++)
        memcpy(band->to + y * s->width, row_of(in, y), row_bytes);
}
