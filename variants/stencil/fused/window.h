// Several steps in team memory, for any boundary. A team loads a core and as much halo as the steps reach,
// and each step computes a region that is one reach smaller, until the last leaves just the core.
#ifndef STENCIL_WINDOW_H
#define STENCIL_WINDOW_H

#include "common.h"
#include "frame.h"

#include <offbench/launch/team.h>

enum { STENCIL_WINDOW_FLOATS = 4096, STENCIL_WINDOW_HALO = 16 };

// A window is 64 by 64 for the diamond, and 4 by 1024 for the line, which needs no rows of halo.
OB_INLINE int stencil_window_shift(stencil_shape shape) {
    return shape == STENCIL_LINE ? 10 : 6;
}
OB_INLINE int stencil_core_rows(stencil_shape shape) {
    return shape == STENCIL_LINE ? 4 : 32;
}
OB_INLINE int stencil_core_columns(stencil_shape shape) {
    return (1 << stencil_window_shift(shape)) - 2 * STENCIL_WINDOW_HALO;
}

// The cores, in a frame round the rectangle that is far enough from the edges for strips; or all of them.
OB_INLINE stencil_frame stencil_window_frame(const stencil *s, bool round_strips) {
    const int64_t rows = stencil_core_rows(s->shape), columns = stencil_core_columns(s->shape);
    const int64_t margin = STENCIL_WINDOW_HALO + 12; // strips read a few rows ahead
    return stencil_framed(ob_pieces(s->height, rows), ob_pieces(s->width, columns), 1, 1,
                          round_strips ? (s->height - margin) / rows : 0, (s->width - margin) / columns);
}

// Positions are relative to the core's first cell.
typedef struct stencil_window {
    stencil_place corner;
    int rows, columns;                // of the core, within the grid
    int low_y, high_y, low_x, high_x; // the cells that a step computes; the boundary decides the rest
} stencil_window;

OB_INLINE stencil_window stencil_window_at(const stencil *s, stencil_place core) {
    const int rows = stencil_core_rows(s->shape), columns = stencil_core_columns(s->shape);
    const int64_t y = core.y * rows, x = core.x * columns, far = STENCIL_WINDOW_FLOATS;
    const bool fixed = s->boundary == STENCIL_FIXED, wraps = s->boundary == STENCIL_WRAP;
    const int64_t inset_y = wraps ? -far : fixed * stencil_reach_y(s->shape);
    const int64_t inset_x = wraps ? -far : fixed * stencil_reach_x(s->shape);
    const stencil_window window = {
        {y, x},
        (int)ob_min(rows, s->height - y),
        (int)ob_min(columns, s->width - x),
        (int)ob_max(inset_y - y, -far),
        (int)ob_min(s->height - 1 - inset_y - y, far),
        (int)ob_max(inset_x - x, -far),
        (int)ob_min(s->width - 1 - inset_x - x, far),
    };
    return window;
}

OB_INLINE int stencil_window_index(stencil_shape shape, int y, int x) {
    const int rows_above = shape == STENCIL_LINE ? 0 : STENCIL_WINDOW_HALO;
    return ((y + rows_above) << stencil_window_shift(shape)) + x + STENCIL_WINDOW_HALO;
}

// Whether the boundary has a say in any cell that the steps reach.
OB_INLINE bool stencil_window_at_edge(const stencil *s, const stencil_window *w, int depth) {
    const int halo_y = depth * stencil_reach_y(s->shape), halo_x = depth * stencil_reach_x(s->shape);
    return w->low_y > -halo_y || w->high_y < w->rows + halo_y || w->low_x > -halo_x ||
           w->high_x < w->columns + halo_x;
}

typedef enum stencil_phase {
    STENCIL_LOAD,    // level 0, from the grid
    STENCIL_ADVANCE, // a level from the one before, as though there were no edges
    STENCIL_MEND,    // puts the boundary back
    STENCIL_STORE,   // the last level, to the grid
} stencil_phase;

OB_INLINE void stencil_window_mend(const stencil *s, stencil_shape shape, const stencil_window *w, float *now,
                                   const float *before, int y, int x) {
    if (y >= w->low_y && y <= w->high_y && x >= w->low_x && x <= w->high_x)
        return;
    const int at = stencil_window_index(shape, y, x);
    if (s->boundary == STENCIL_CLAMP)
        now[at] = now[stencil_window_index(shape, (int)ob_clamp(y, w->low_y, w->high_y),
                                           (int)ob_clamp(x, w->low_x, w->high_x))];
    else
        now[at] = s->boundary == STENCIL_ZERO ? 0.0F : before[at];
}

// A thread takes a run of rows in one column, whose stencils share most of their loads. The last run may
// overshoot the region, but not the window.
OB_INLINE void stencil_window_runs(const stencil *s, stencil_shape shape, const stencil_window *w,
                                   stencil_phase phase, const float *from, float *to, float *memory,
                                   int level, int depth, ob_team team) {
    enum { RUN = 4 };
    const int shift = stencil_window_shift(shape), pitch = 1 << shift;
    const int halo_y = (depth - level) * stencil_reach_y(shape),
              halo_x = (depth - level) * stencil_reach_x(shape);
    float *now = memory + (level & 1 ? STENCIL_WINDOW_FLOATS : 0);
    const float *before = memory + (level & 1 ? 0 : STENCIL_WINDOW_FLOATS);
    for (int i = team.thread; i < (w->rows + 2 * halo_y + RUN - 1) / RUN << shift; i += team.threads) {
        const int y = (i >> shift) * RUN - halo_y, x = (i & (pitch - 1)) - halo_x;
        const int at = stencil_window_index(shape, y, x);
        if (x >= w->columns + halo_x)
            continue;
        float values[RUN];
        OB_UNROLL
        for (int j = 0; j < RUN; j++) {
            if (phase == STENCIL_LOAD)
                values[j] = stencil_read(s, from, w->corner.y + y + j, w->corner.x + x);
            else if (phase == STENCIL_ADVANCE)
                values[j] = stencil_at(shape, s->weights, &before[at + j * pitch], pitch);
            else if (phase == STENCIL_MEND)
                stencil_window_mend(s, shape, w, now, before, y + j, x);
            else if (y + j < w->rows)
                to[(w->corner.y + y + j) * s->width + w->corner.x + x] = now[at + j * pitch];
        }
        OB_UNROLL
        for (int j = 0; j < RUN; j++)
            if (phase == STENCIL_LOAD || phase == STENCIL_ADVANCE)
                now[at + j * pitch] = values[j];
    }
}

// A thread's share of one phase, and the barrier after it. `memory` holds two windows.
OB_INLINE void stencil_window_phase(const stencil_grids *g, const stencil_window *w, stencil_phase phase,
                                    float *memory, int level, int depth, ob_team team) {
    if (g->s.shape == STENCIL_LINE)
        stencil_window_runs(&g->s, STENCIL_LINE, w, phase, g->from, g->to, memory, level, depth, team);
    else
        stencil_window_runs(&g->s, STENCIL_DIAMOND, w, phase, g->from, g->to, memory, level, depth, team);
    ob_team_barrier();
}

#endif
