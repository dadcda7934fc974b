#include "reference.h"

#include <offbench/host.h>

#include <stdlib.h>
#include <string.h>

enum { PIECE = 1024 }; // columns summed at a time, so that the sums stay in the first-level cache

typedef struct job {
    const stencil *s;
    float *grids[2];
    int64_t steps;
    int taps, rows_out, columns_out; // the last two: how far the offsets reach
    int dy[STENCIL_TAPS], dx[STENCIL_TAPS];
} job;

// The index that stands in for `i`, or -1 for a zero.
static int64_t stand_in(stencil_boundary boundary, int64_t i, int64_t n) {
    if (i >= 0 && i < n)
        return i;
    switch (boundary) {
    case STENCIL_WRAP: return (i % n + n) % n;
    case STENCIL_ZERO: return -1;
    default: return i < 0 ? 0 : n - 1;
    }
}

// Columns `first` to `first + count` of row `y`, all of which may lie outside the grid.
static const float *fetch(const stencil *s, const float *grid, int64_t y, int64_t first, int64_t count,
                          float *spare) {
    const int64_t row = stand_in(s->boundary, y, s->height);
    if (row < 0)
        return memset(spare, 0, (size_t)count * sizeof *spare);
    const float *cells = grid + row * s->width;
    if (first >= 0 && first + count <= s->width)
        return cells + first;
    for (int64_t x = first; x < first + count; x++) {
        const int64_t column = stand_in(s->boundary, x, s->width);
        spare[x - first] = column < 0 ? 0.0F : cells[column];
    }
    return spare;
}

OB_VECTORISED static void add_tap(float *restrict sums, const float *restrict values, float weight,
                                  int64_t count, bool first) {
    if (first)
        for (int64_t i = 0; i < count; i++)
            sums[i] = weight * values[i];
    else
        for (int64_t i = 0; i < count; i++)
            sums[i] = fmaf(weight, values[i], sums[i]);
}

static void advance_piece(const job *j, const float *from, float *to, int64_t y, int64_t first) {
    const stencil *s = j->s;
    const int64_t count = s->width - first < PIECE ? s->width - first : PIECE;
    const int64_t at = y * s->width + first;
    float spare[PIECE + 4];
    const float *row = NULL;
    for (int tap = 0; tap < j->taps; tap++) {
        if (tap == 0 || j->dy[tap] != j->dy[tap - 1])
            row = fetch(s, from, y + j->dy[tap], first - 2, count + 4, spare);
        add_tap(to + at, row + 2 + j->dx[tap], s->weights[tap], count, tap == 0);
    }
    if (s->boundary != STENCIL_FIXED)
        return;
    const bool edge_row = y < j->rows_out || y + j->rows_out >= s->height;
    for (int64_t i = 0; i < count; i++)
        if (edge_row || first + i < j->columns_out || first + i + j->columns_out >= s->width)
            to[at + i] = from[at + i];
}

static void advance(void *argument, int thread, int threads) {
    const job *j = argument;
    const int64_t across = (j->s->width + PIECE - 1) / PIECE;
    const ob_range mine = ob_share((size_t)(j->s->height * across), thread, threads);
    for (int64_t step = 0; step < j->steps; step++) {
        for (int64_t piece = (int64_t)mine.begin; piece < (int64_t)mine.end; piece++)
            advance_piece(j, j->grids[step % 2], j->grids[1 - step % 2], piece / across,
                          piece % across * PIECE);
        ob_pool_barrier();
    }
    if (j->steps % 2) {
        const ob_range cells = ob_share((size_t)(j->s->height * j->s->width), thread, threads);
        memcpy(j->grids[0] + cells.begin, j->grids[1] + cells.begin,
               (cells.end - cells.begin) * sizeof(float));
    }
}

ob_status stencil_reference(const stencil *s, float *grid, int64_t steps) {
    void *other = NULL;
    OB_TRY(ob_host_allocate((size_t)(s->height * s->width) * sizeof *grid, "the reference", &other));
    const bool line = s->shape == STENCIL_LINE;
    job j = {.s = s,
             .grids = {grid, other},
             .steps = steps,
             .rows_out = line ? 0 : 2,
             .columns_out = line ? 1 : 2};
    for (int dy = -j.rows_out; dy <= j.rows_out; dy++)
        for (int dx = -j.columns_out; dx <= j.columns_out; dx++)
            if (abs(dy) + abs(dx) <= 2) {
                j.dy[j.taps] = dy;
                j.dx[j.taps++] = dx;
            }
    ob_pool_run(advance, &j);
    free(other);
    return OB_OK;
}
