// How the GPU's `fused` divides its work: the steps into passes, and the grid into windows, or into strips
// with a frame of windows round them. It takes the division with the least estimated time.
#ifndef STENCIL_PLAN_H
#define STENCIL_PLAN_H

#include "strip.h"
#include "window.h"

// The threads of a team, and the teams that a multiprocessor holds. They are for the line, the diamond's
// windows, and its strips, which need all the registers that a thread can have.
enum { STENCIL_LINE_TEAM = 256, STENCIL_LINE_TEAMS = 4 };
enum { STENCIL_WINDOW_TEAM = 256, STENCIL_WINDOW_TEAMS = 4 };
enum { STENCIL_STRIP_TEAM = 128, STENCIL_STRIP_TEAMS = 2 };

// A rectangle at the grid's left edge, cut into the cores of windows. It may have a twin, at the opposite
// edges.
typedef struct stencil_cover {
    int64_t top, rows, columns;
    int core_rows, core_columns;
    int across, each, count; // windows side by side, in one rectangle, and in both
} stencil_cover;

typedef struct stencil_plan {
    int64_t passes, deep_passes; // the first so many take `depth` steps, and the others one fewer
    int depth, teams;
    stencil_cover wide, tall; // the whole grid and nothing; or the frame's top and bottom, and its sides
    stencil_strips strips;
} stencil_plan;

// The core of window `number`.
OB_INLINE stencil_area stencil_core(const stencil *s, const stencil_plan *plan, int number) {
    const bool wide = number < plan->wide.count;
#define OF_COVER(member) (wide ? plan->wide.member : plan->tall.member)
    const int64_t top = OF_COVER(top), rows = OF_COVER(rows), columns = OF_COVER(columns);
    const int core_rows = OF_COVER(core_rows), core_columns = OF_COVER(core_columns);
    const int across = OF_COVER(across), each = OF_COVER(each);
#undef OF_COVER
    number -= wide ? 0 : plan->wide.count;
    const bool twin = number >= each;
    const unsigned own = (unsigned)(twin ? number - each : number), down = own / (unsigned)across;
    const int64_t y = (int64_t)down * core_rows, x = (int64_t)(own - down * (unsigned)across) * core_columns;
    const stencil_area core = {y + (twin ? s->height - top - rows : top), x + (twin ? s->width - columns : 0),
                               (int)ob_min(core_rows, rows - y), (int)ob_min(core_columns, columns - x)};
    return core;
}

// Rough costs in a multiprocessor's cycles, fitted on an H200. Arrays go by shape. Teams that share a
// multiprocessor wait at the same time.
enum { STENCIL_BARRIER_CYCLES = 1000, STENCIL_WINDOW_WAIT = 4000 };
static const double stencil_level_wait[] = {1000, 350};
// For each cell: in and out of memory; into a window or strip and out again; and a step there.
static const double stencil_memory_cycles = 0.6;
static const double stencil_window_move = 0.35, stencil_window_step[] = {0.16, 0.12};
static const double stencil_strip_move = 0.2, stencil_quad_move = 0.12, stencil_strip_step[] = {0.11, 0.035};

typedef struct stencil_planner {
    const stencil *s;
    int multiprocessors, depth;
    int halo_rows, halo_columns; // on both sides together
} stencil_planner;

// The most rows and columns of a core that has so many of the other. It is below 1 if there is none.
static inline int64_t stencil_most_rows(const stencil_planner *p, int64_t columns) {
    return (STENCIL_WINDOW_FLOATS - 4) / stencil_window_pitch((int)columns + p->halo_columns) -
           stencil_window_extra_rows(p->s->shape, p->depth);
}
static inline int64_t stencil_most_columns(const stencil_planner *p, int64_t rows) {
    return (STENCIL_WINDOW_FLOATS - 4) / (rows + stencil_window_extra_rows(p->s->shape, p->depth)) - 7 -
           p->halo_columns;
}

// With cores of at most the given size, made equal.
static inline stencil_cover stencil_cut(int64_t top, int64_t rows, int64_t columns, int64_t core_rows,
                                        int64_t core_columns, int copies) {
    const int64_t down = ob_pieces(rows, core_rows), across = ob_pieces(columns, core_columns);
    const stencil_cover c = {top,
                             rows,
                             columns,
                             (int)ob_pieces(rows, down),
                             (int)ob_pieces(columns, across),
                             (int)across,
                             (int)(down * across),
                             (int)(copies * down * across)};
    return c;
}

// What one window of a cover keeps a multiprocessor busy for. Cells beyond a boundary aren't computed.
static inline double stencil_window_cycles(const stencil_planner *p, const stencil_cover *c) {
    const stencil *s = p->s;
    const bool line = s->shape == STENCIL_LINE, wraps = s->boundary == STENCIL_WRAP;
    const int halo_rows = wraps || c->core_rows < s->height ? p->halo_rows : 0;
    const int halo_columns = wraps || c->core_columns < s->width ? p->halo_columns : 0;
    const double shrunk = (p->depth - 1) / (2.0 * p->depth);
    const double computed =
        line ? c->core_rows * (double)stencil_window_pitch(c->core_columns + p->halo_columns)
             : (c->core_rows + halo_rows * shrunk + 1.5) * (c->core_columns + halo_columns * shrunk + 3);
    const double loaded = (double)(c->core_rows + halo_rows) * (c->core_columns + halo_columns + 4);
    return fmax(loaded * stencil_window_move + p->depth * computed * stencil_window_step[s->shape],
                loaded * stencil_memory_cycles);
}

// How many of `count` windows the busiest multiprocessor gets. Resident teams are numbered as they arrive, so
// all of one multiprocessor's may have a window in the last wave.
static inline int64_t stencil_most_windows(const stencil_planner *p, const stencil_plan *plan, int64_t count,
                                           int teams_each) {
    const int64_t each = ob_pieces(count, p->multiprocessors);
    return plan->passes > 1 && each > teams_each ? ob_pieces(each, teams_each) * teams_each : each;
}

static inline double stencil_windows_cycles(const stencil_planner *p, const stencil_plan *plan,
                                            int teams_each) {
    const int64_t count = (int64_t)plan->wide.count + plan->tall.count;
    const int64_t each = stencil_most_windows(p, plan, count, teams_each);
    const double all = plan->wide.count * stencil_window_cycles(p, &plan->wide) +
                       plan->tall.count * stencil_window_cycles(p, &plan->tall);
    return all / (double)count * (double)each +
           (double)ob_pieces(each, teams_each) *
               (STENCIL_WINDOW_WAIT + p->depth * stencil_level_wait[p->s->shape]);
}

// Whether the diamond's strips move whole quads. That saves instructions, which only the deepest pass is
// short of.
static inline bool stencil_moves_quads(const stencil *s, int depth) {
    return s->shape == STENCIL_DIAMOND && depth == STENCIL_STRIP_DEPTH && s->width % 4 == 0;
}

// These two fill in the division of a pass, and return its cycles; or infinity if there is no such division.
static inline double stencil_plan_windows(const stencil_planner *p, stencil_plan *plan) {
    const stencil *s = p->s;
    const int teams_each = s->shape == STENCIL_LINE ? (int)STENCIL_LINE_TEAMS : (int)STENCIL_WINDOW_TEAMS;
    double least = INFINITY;
    stencil_plan tried = *plan;
    const int64_t widest = stencil_most_columns(p, 1);
    for (int64_t across = widest > 0 ? ob_pieces(s->width, widest) : INT64_MAX; across <= s->width;
         across += across / 16 + 1) {
        const int64_t columns = ob_pieces(s->width, across), most = stencil_most_rows(p, columns);
        // The fewest windows that fit; then as many as leave no multiprocessor with more.
        const int64_t each = stencil_most_windows(p, plan, ob_pieces(s->height, most) * across, teams_each);
        if (each * p->multiprocessors > INT32_MAX / 2)
            break;
        tried.wide = stencil_cut(0, s->height, s->width,
                                 ob_pieces(s->height, each * p->multiprocessors / across), columns, 1);
        tried.teams = (int)ob_min(tried.wide.count, (int64_t)p->multiprocessors * teams_each);
        const double cycles = stencil_windows_cycles(p, &tried, teams_each);
        if (cycles < least)
            least = cycles, *plan = tried;
    }
    return least;
}

static inline double stencil_plan_strips(const stencil_planner *p, stencil_plan *plan) {
    const stencil *s = p->s;
    const bool line = s->shape == STENCIL_LINE;
    const int margin = p->halo_columns / 2,
              teams_each = line ? (int)STENCIL_LINE_TEAMS : (int)STENCIL_STRIP_TEAMS;
    const int64_t rows = s->height - p->halo_rows;
    if (p->depth > (line ? (int)STENCIL_STRIP_MARGIN : (int)STENCIL_STRIP_DEPTH) || rows < 1 ||
        s->width < STENCIL_STRIP_COLUMNS)
        return INFINITY;
    plan->teams = p->multiprocessors * teams_each;
    const int warps_each = teams_each * (line ? (int)STENCIL_LINE_TEAM : (int)STENCIL_STRIP_TEAM) / 32,
              warps = p->multiprocessors * warps_each;
    const int64_t across = ob_pieces(s->width - p->halo_columns, STENCIL_STRIP_COLUMNS - p->halo_columns);

    // Warps take strips in waves. More waves leave fewer idle in the last, but each strip starts with a halo.
    int64_t height = 1, stretches = line ? ob_pieces(across * rows, warps) : INT64_MAX;
    for (int64_t waves = ob_pieces(across, warps), last = waves + 8; !line && waves < last; waves++) {
        const int64_t tried = ob_pieces(rows, waves * warps / across);
        if (waves * (tried + p->halo_rows) < stretches)
            stretches = waves * (tried + p->halo_rows), height = tried;
    }
    const stencil_strips strips = {(int)(across * ob_pieces(rows, height)), (int)height, margin,
                                   ob_divisor_of((uint32_t)across)};
    plan->strips = strips;

    // Each team gets a like share of the frame.
    const int64_t share = ob_pieces(2 * (rows + (line ? 0 : s->width)), ob_max(plan->teams - 4, 1));
    if (!line)
        plan->wide =
            stencil_cut(0, margin, s->width, margin, ob_min(share, stencil_most_columns(p, margin)), 2);
    plan->tall =
        stencil_cut(p->halo_rows / 2, rows, margin, ob_min(share, stencil_most_rows(p, margin)), margin, 2);
    const double cell = fmax((stencil_moves_quads(s, p->depth) ? stencil_quad_move : stencil_strip_move) +
                                 p->depth * stencil_strip_step[s->shape],
                             stencil_memory_cycles);
    return (double)stretches * warps_each * STENCIL_STRIP_COLUMNS * cell +
           stencil_windows_cycles(p, plan, teams_each);
}

static inline stencil_plan stencil_plan_steps(const stencil *s, int64_t steps, int multiprocessors) {
    stencil_plan best = {0};
    double least = INFINITY;
    for (int depth = 1; depth <= ob_min(steps, s->shape == STENCIL_LINE ? 512 : 24);
         depth += depth / 16 + 1) {
        const int64_t passes = ob_pieces(steps, depth);
        const int most = (int)ob_pieces(steps, passes);
        const stencil_planner p = {s, multiprocessors, most, 2 * most * stencil_reach_y(s->shape),
                                   2 * most * stencil_reach_x(s->shape)};
        for (int strips = 0; strips < 2; strips++) {
            stencil_plan plan = {passes, steps - passes * (most - 1), most};
            const double pass = (strips ? stencil_plan_strips : stencil_plan_windows)(&p, &plan);
            const double cycles = (double)passes * (pass + STENCIL_BARRIER_CYCLES);
            if (cycles < least)
                least = cycles, best = plan;
        }
    }
    return best;
}

#endif
