// Several steps in team memory, for any shape and boundary. A team loads a core and as much halo as the steps
// reach. Each step makes a level that is one reach smaller all round, until the last leaves just the core.
//
// Every level starts at the memory's first cell, so a result goes up and left of the cells that it comes
// from. Taken in order, results thus overwrite only what is no longer needed, and one copy of the window is
// enough.
#ifndef STENCIL_WINDOW_H
#define STENCIL_WINDOW_H

#include "common.h"
#include "lanes.h"

#include <offbench/launch/team.h>

enum { STENCIL_WINDOW_FLOATS = 12 * 1024 - 8 }; // a resident kernel needs the rest of 48 KiB
// The quads that a thread computes at once, for the diamond and for the line.
enum { STENCIL_WINDOW_PATCH = 4, STENCIL_LINE_QUADS = 2 };

typedef struct stencil_area {
    int64_t top, left;
    int rows, columns;
} stencil_area;

// An odd number of quads, so that a column lies in several banks.
OB_INLINE int stencil_window_pitch(int columns) {
    return ((columns + 3) & -4) | 4;
}

// The rows of memory that a window takes beyond its core's. The last patch may overshoot a level.
OB_INLINE int stencil_window_extra_rows(stencil_shape shape, int depth) {
    return shape == STENCIL_LINE ? 0 : 4 * depth + STENCIL_WINDOW_PATCH - 1;
}

// One axis of one level, as places in memory.
typedef struct stencil_axis {
    int reach, length;
    int low, high; // steps compute from `low` to just before `high`; the boundary decides what lies beyond
    int64_t first; // where place 0 lies in the grid
} stencil_axis;

// Of level 0, for a core of `count` cells from `start` on. A wrapped axis just goes on.
OB_INLINE stencil_axis stencil_window_axis(stencil_boundary boundary, int64_t start, int count, int64_t cells,
                                           int reach, int depth) {
    const int64_t first = start - (int64_t)depth * reach, far = 2 * STENCIL_WINDOW_FLOATS;
    const int64_t inset = boundary == STENCIL_WRAP ? -far : boundary == STENCIL_FIXED ? reach : 0;
    const stencil_axis axis = {reach, count + 2 * depth * reach, (int)ob_max(inset - first, -far),
                               (int)ob_min(ob_max(cells - inset, inset) - first, far), first};
    return axis;
}

OB_INLINE void stencil_next_level(stencil_axis *a) {
    a->length -= 2 * a->reach;
    a->low -= a->reach, a->high -= a->reach, a->first += a->reach;
}

// The nearest place from `low` to `high`.
OB_INLINE int stencil_within(int place, int low, int high) {
    const int above = place > low ? place : low;
    return above < high ? above : high;
}

// The computed places of the level, with a `margin` of the boundary's.
OB_INLINE int stencil_begin(const stencil_axis *a, int margin) {
    return stencil_within(a->low - margin, 0, a->length);
}
OB_INLINE int stencil_end(const stencil_axis *a, int margin) {
    return stencil_within(a->high + margin, 0, a->length);
}

typedef struct stencil_window {
    const stencil *s;
    const float *from;
    float *cells;
    int pitch;
    stencil_axis y, x;
} stencil_window;

// A GPU has no integer division. This is exact for a window's numbers.
OB_INLINE int stencil_quotient(int dividend, int divisor) {
#if defined(OB_IN_CUDA)
    return (int)__fdividef((float)dividend + 0.5F, (float)divisor);
#elif defined(OB_IN_PTX)
    return (int)__nvvm_div_approx_f((float)dividend + 0.5F, (float)divisor);
#else
    return dividend / divisor;
#endif
}

// Copies the places from (top, left) to just before (bottom, right) from `from`, or else to `to`. A thread
// goes down a column, so that it seldom works out a wrapped position.
OB_INLINE void stencil_window_copy(const stencil_window *w, ob_team team, int top, int left, int bottom,
                                   int right, float *to, bool loading) {
    const int abreast = stencil_within(right - left, 1, team.threads);
    const int apart = stencil_quotient(team.threads, abreast), row = stencil_quotient(team.thread, abreast);
    if (row >= apart || top + row >= bottom)
        return;
    const int64_t height = w->s->height, width = w->s->width, all = height * width;
    const bool wraps = loading && (w->y.first + top < 0 || w->y.first + bottom > height);
    const int64_t y =
        wraps ? stencil_source(STENCIL_WRAP, w->y.first + top + row, height) : w->y.first + top + row;
    const int64_t stride = (wraps ? stencil_source(STENCIL_WRAP, apart, height) : apart) * width;
    for (int column = left + team.thread - row * abreast; column < right; column += abreast) {
        const int64_t x = w->x.first + column;
        int64_t at = y * width + (loading ? stencil_source(STENCIL_WRAP, x, width) : x);
        const int end = bottom * w->pitch, step = apart * w->pitch;
        int place = (top + row) * w->pitch + column;
        if (wraps) {
            for (; place < end; place += step, at += at + stride < all ? stride : stride - all)
                stencil_fetch(&w->cells[place], w->from + at, 1);
        } else if (loading) {
            for (const float *cell = w->from + at; place < end; place += step, cell += stride)
                stencil_fetch(&w->cells[place], cell, 1);
        } else {
            OB_UNROLL_ON_GPU_BY(4)
            for (float *cell = to + at; place < end; place += step, cell += stride)
                *cell = w->cells[place];
        }
    }
}

// What `boundary` puts at a place beyond the computed ones.
OB_INLINE float stencil_boundary_cell(const stencil_window *w, stencil_boundary boundary, int y, int x) {
    if (boundary == STENCIL_CLAMP)
        return w->cells[stencil_within(y, w->y.low, w->y.high - 1) * w->pitch +
                        stencil_within(x, w->x.low, w->x.high - 1)];
    if (boundary == STENCIL_FIXED)
        return w->from[ob_min(w->y.first + y, w->s->height - 1) * w->s->width +
                       ob_min(w->x.first + x, w->s->width - 1)];
    return 0;
}

// Writes one reach of boundary at both ends of each column, or else of each row. The columns include the
// corners.
OB_INLINE void stencil_mend_ends(const stencil_window *w, ob_team team, stencil_boundary boundary,
                                 bool columns) {
    const stencil_axis along = columns ? w->y : w->x, across = columns ? w->x : w->y;
    const int margin = columns ? across.reach : 0;
    if (along.reach == 0 || (along.low <= 0 && along.high >= along.length))
        return;
    // Rows start from the last thread, so that a small window's rows and columns are done at the same time.
    const int thread = columns ? team.thread : team.threads - 1 - team.thread;
    OB_UNROLL_ON_GPU_BY(1)
    for (int line = stencil_begin(&across, margin) + thread; line < stencil_end(&across, margin);
         line += team.threads) {
        float values[4] = {0};
        OB_UNROLL
        for (int writing = 0; writing < 2; writing++) {
            OB_UNROLL
            for (int i = 0; i < 4; i++) {
                const int place = i % 2 ? along.high + i / 2 : along.low - 1 - i / 2;
                const int y = columns ? place : line, x = columns ? line : place;
                if (i / 2 >= along.reach || (unsigned)place >= (unsigned)along.length)
                    continue;
                if (writing)
                    w->cells[y * w->pitch + x] = values[i];
                else
                    values[i] = stencil_boundary_cell(w, boundary, y, x);
            }
        }
    }
}

// Writes the boundary round the computed cells, if the level reaches it.
OB_INLINE void stencil_window_mend(const stencil_window *w, ob_team team) {
    if (w->y.low <= 0 && w->y.high >= w->y.length && w->x.low <= 0 && w->x.high >= w->x.length)
        return;
    OB_UNROLL
    for (int columns = 0; columns < 2; columns++) {
        if (w->s->boundary == STENCIL_CLAMP)
            stencil_mend_ends(w, team, STENCIL_CLAMP, columns);
        else if (w->s->boundary == STENCIL_FIXED)
            stencil_mend_ends(w, team, STENCIL_FIXED, columns);
        else
            stencil_mend_ends(w, team, STENCIL_ZERO, columns);
    }
    ob_team_barrier();
}

// A thread's patch is a quad in each of several rows.
OB_INLINE void stencil_diamond_level(const stencil_window *w, ob_team team) {
    enum { ROWS = STENCIL_WINDOW_PATCH };
    const int top = stencil_begin(&w->y, 0), left = stencil_begin(&w->x, 0) & -4;
    const int across = (stencil_end(&w->x, 0) - left + 3) >> 2;
    const int patches = across * (int)((unsigned)(stencil_end(&w->y, 0) - top + ROWS - 1) / ROWS);
    for (int first = 0; first < patches; first += team.threads) {
        const int i = first + team.thread;
        float done[4 + ROWS][4], *corner = w->cells;
        if (i < patches) {
            const int down = stencil_quotient(i, across);
            corner += (top + down * ROWS) * w->pitch + left + 4 * (i - down * across);
            stencil_sums sums[4] = {{{0}}};
            OB_UNROLL
            for (int j = 0; j < 4 + ROWS; j++) {
                float row[8];
                stencil_load(row, corner + j * w->pitch, 4);
                stencil_load(row + 4, corner + j * w->pitch + 4, 4);
                OB_UNROLL
                for (int k = 0; k < 4; k++)
                    done[j][k] = stencil_feed(w->s->weights, &sums[k], row + 2 + k);
            }
        }
        ob_team_barrier();
        if (i < patches) {
            OB_UNROLL
            for (int j = 0; j < ROWS; j++)
                stencil_put_quad(corner + j * w->pitch, done[4 + j]);
        }
    }
}

// The line's rows are taken as one, with what lies between them.
OB_INLINE void stencil_line_level(const stencil_window *w, ob_team team) {
    const int end = (w->y.length - 1) * w->pitch + stencil_end(&w->x, 0), apart = 4 * team.threads;
    for (int first = 0; first < end; first += STENCIL_LINE_QUADS * apart) {
        const int own = first + 4 * team.thread;
        float done[STENCIL_LINE_QUADS][4];
        OB_UNROLL
        for (int j = 0; j < STENCIL_LINE_QUADS; j++) {
            if (own + j * apart >= end)
                continue;
            float row[6];
            stencil_load(row, &w->cells[own + j * apart], 4);
            stencil_load(row + 4, &w->cells[own + j * apart + 4], 2);
            OB_UNROLL
            for (int k = 0; k < 4; k++)
                done[j][k] = stencil_line(w->s->weights, row + 1 + k);
        }
        ob_team_barrier();
        OB_UNROLL
        for (int j = 0; j < STENCIL_LINE_QUADS; j++)
            if (own + j * apart < end)
                stencil_put_quad(&w->cells[own + j * apart], done[j]);
    }
}

// Takes a core through `depth` steps. `shape` is a constant.
OB_INLINE void stencil_advance_window(const stencil *s, stencil_shape shape, const float *from, float *to,
                                      stencil_area core, int depth, ob_team team, float *memory) {
    const stencil_axis y =
        stencil_window_axis(s->boundary, core.top, core.rows, s->height, stencil_reach_y(shape), depth);
    const stencil_axis x =
        stencil_window_axis(s->boundary, core.left, core.columns, s->width, stencil_reach_x(shape), depth);
    stencil_window w = {s, from, memory, stencil_window_pitch(x.length), y, x};
    stencil_window_copy(&w, team, stencil_begin(&y, 0), stencil_begin(&x, 0), stencil_end(&y, 0),
                        stencil_end(&x, 0), to, true);
    OB_AWAIT_FETCHES(0);
    for (int level = 0;; level++) {
        ob_team_barrier();
        stencil_window_mend(&w, team);
        if (level == depth)
            break;
        stencil_next_level(&w.y);
        stencil_next_level(&w.x);
        if (shape == STENCIL_LINE)
            stencil_line_level(&w, team);
        else
            stencil_diamond_level(&w, team);
    }
    stencil_window_copy(&w, team, 0, 0, core.rows, core.columns, to, false);
    ob_team_barrier();
}

#endif
