// A pass of one step gains nothing from rings, and goes straight from grid to grid. Memory binds it, so one
// loop reads, computes and writes, a cache line of the result at a time.
#include "block.h"
#include "tile.h"

#ifdef __SSE__
#include <xmmintrin.h>
#endif

enum { LANES = STENCIL_LANES, BEYOND = STENCIL_BEYOND, INPUTS = 2 * BEYOND + 1 };
enum { AHEAD = 2048 };    // cells between a prefetch and its use, at least
enum { END = 2 * LANES }; // the cells at each end of a tile's row that may not fill cache lines

// As ob_stream_copy, for one whole cache line and without a call.
OB_INLINE void stream_vector(float *to, const stencil_vector *from) {
#if __has_builtin(__builtin_nontemporal_store)
    typedef float line __attribute__((vector_size(sizeof(stencil_vector)), may_alias));
    __builtin_nontemporal_store(*from, (line *)to);
#elif defined(__SSE__)
    for (int i = 0; i < LANES; i += 4)
        _mm_stream_ps(to + i, _mm_loadu_ps((const float *)from + i));
#else
    *(stencil_vector *)to = *from;
#endif
}

// Whole vectors from column `begin` to `end`, which read one more on each side. The rows of `in` have any
// alignment, so each vector is loaded once and kept for its neighbours.
OB_INLINE void advance_vectors(const stencil_weights *weights, stencil_shape shape, const float *const *in,
                               float *out, int64_t begin, int64_t end, const float *ahead, bool streams) {
    const int reach = stencil_reach_y(shape);
    stencil_vector near[INPUTS][3];
    const float *middles[INPUTS];
    OB_UNROLL
    for (int j = BEYOND - reach; j <= BEYOND + reach; j++) {
        near[j][1] = *(const stencil_vector *)(in[j] + begin - LANES);
        near[j][2] = *(const stencil_vector *)(in[j] + begin);
        middles[j] = (const float *)&near[j][1];
    }
    for (int64_t x = begin; x < end; x += LANES) {
        OB_UNROLL
        for (int j = BEYOND - reach; j <= BEYOND + reach; j++) {
            near[j][0] = near[j][1];
            near[j][1] = j == 0 || j == INPUTS - 1 ? *(const stencil_vector *)(in[j] + x) : near[j][2];
            near[j][2] = *(const stencil_vector *)(in[j] + x + LANES);
        }
        if (ahead)
            __builtin_prefetch(ahead + x, 0, 2);
        stencil_vector sum;
        stencil_sum(weights, shape, STENCIL_STRAIGHT, middles + BEYOND, 0, 1, &sum);
        if (streams)
            stream_vector(out + x, &sum);
        else
            *(stencil_vector *)(out + x) = sum;
    }
}

// The END cells from column `x` on, through a copy that has the boundary's cells.
OB_INLINE void advance_end(const stencil *s, const stencil_weights *weights, stencil_shape shape,
                           const float *const *in, int64_t x, float *out) {
    const int reach = stencil_reach_y(shape);
    float padded[INPUTS][LANES + END + LANES];
    const float *rows[INPUTS];
    OB_UNROLL
    for (int j = BEYOND - reach; j <= BEYOND + reach; j++) {
        float *row = padded[j] + LANES;
        rows[j] = row;
        memset(padded[j], 0, sizeof padded[j]);
        memcpy(row, in[j] + x, END * sizeof *row);
        OB_UNROLL
        for (int i = 0; i < 2 * BEYOND; i++) {
            const int beside = i < BEYOND ? i - BEYOND : END + i - BEYOND;
            const bool outside = x + beside < 0 || x + beside >= s->width;
            const float cell = in[j][stencil_nearby(s->boundary, x + beside, s->width)];
            row[beside] = outside && s->boundary == STENCIL_ZERO ? 0.0F : cell;
        }
    }
    advance_vectors(weights, shape, rows, out, 0, END, NULL, false);
    for (int i = 0; s->boundary == STENCIL_FIXED && i < stencil_reach_x(shape); i++) {
        if (i >= x)
            out[i - x] = in[BEYOND][i];
        if (s->width - 1 - i < x + END)
            out[s->width - 1 - i - x] = in[BEYOND][s->width - 1 - i];
    }
}

OB_INLINE void advance_row(const stencil_tile *t, const stencil *s, const stencil_weights *weights,
                           stencil_shape shape, int64_t y) {
    const int reach = stencil_reach_y(shape);
    const int64_t width = s->width, left = t->columns.begin, right = t->columns.end;
    const float *in[INPUTS];
    float *out = t->to + y * width, end_cells[END];
    OB_UNROLL
    for (int j = BEYOND - reach; j <= BEYOND + reach; j++)
        in[j] = t->from + (y + j - BEYOND) * width;
    // Only one row is new each time, which leaves the hardware too few misses to overlap. After the last
    // comes the tile to the right.
    const int64_t rows_ahead = ob_min(ob_pieces(AHEAD, right - left), s->height - 1 - y - reach);
    const float *ahead = y + 1 < t->rows.end ? in[BEYOND + reach] + rows_ahead * width
                                             : in[BEYOND] + ob_min(right - left, width - right);
    const int64_t begin = left + END - 1 - (int64_t)((uintptr_t)(out + left + END - 1) / sizeof *out % LANES);
    const int64_t end = begin + (right - begin - LANES) / LANES * LANES;
    __builtin_prefetch(ahead + left, 0, 2);
    __builtin_prefetch(ahead + right - 1, 0, 2);
    if (t->streams && y + 1 < t->rows.end) {
        __builtin_prefetch(out + width + left, 1, 2);
        __builtin_prefetch(out + width + left + LANES - 1, 1, 2);
        __builtin_prefetch(out + width + right - LANES, 1, 2);
        __builtin_prefetch(out + width + right - 1, 1, 2);
    }
    advance_end(s, weights, shape, in, left, end_cells);
    stencil_copy_cells(out + left, 1, end_cells, 1, begin - left);
    if (t->streams)
        advance_vectors(weights, shape, in, out, begin, end, ahead, true);
    else
        advance_vectors(weights, shape, in, out, begin, end, ahead, false);
    advance_end(s, weights, shape, in, right - END, end_cells);
    stencil_copy_cells(out + end, 1, end_cells + END - (right - end), 1, right - end);
}

OB_VECTORISED static void advance_directly(const stencil_tile *shared) {
    const stencil s = *shared->s;
    const stencil_tile t = *shared;
    const int reach = stencil_reach_y(s.shape);
    stencil_weights weights;
    stencil_spread_weights(&s, &weights);
    for (int64_t y = t.rows.begin; y < t.rows.end; y++)
        if (y < reach || y >= s.height - reach)
            stencil_row(t.s, t.from, t.to, y, t.columns.begin, t.columns.end);
        else if (s.shape == STENCIL_LINE)
            advance_row(&t, &s, &weights, STENCIL_LINE, y);
        else
            advance_row(&t, &s, &weights, STENCIL_DIAMOND, y);
}

void stencil_advance_directly(const stencil_tile *tile) {
    advance_directly(tile);
}
