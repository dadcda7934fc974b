// Several steps in registers, away from the edges. A warp works alone, on one stretch of a row after another.
// Each lane has a few neighbouring columns, and gets the cells beside them from the lanes that have those.
// The stretch's ends lack them, so a margin of one reach for each step is lost there.
//
// For the diamond the stretches lie below one another. A row that enters step 1 finishes a row of it, which
// enters step 2, and so on. Stretches come and go through a ring in team memory, so that a warp's accesses to
// the grid are to neighbouring cells whatever the rows' alignment.
#ifndef STENCIL_STRIP_H
#define STENCIL_STRIP_H

#include "common.h"
#include "lanes.h"

#include <offbench/launch/range.h>

// The most steps of the diamond in a pass; even, so that its margins are whole quads. Each holds four
// registers for each of a lane's columns.
enum { STENCIL_STRIP_DEPTH = 6 };
enum {
    STENCIL_STRIP_COLUMNS = 256,
    STENCIL_LANE_COLUMNS = STENCIL_STRIP_COLUMNS / OB_WARP,
    STENCIL_STRIP_MARGIN = 32, // the most
    STENCIL_STRIP_RING = 4,    // slots, of one stretch each
    STENCIL_SLOT_GAP = 4,      // after every 32 cells, which keeps the lanes' quads in different banks
    STENCIL_STRIP_SLOT = STENCIL_STRIP_COLUMNS / 32 * (32 + STENCIL_SLOT_GAP),
};

typedef struct stencil_strips {
    int count;  // the line's are one stretch each
    int rows;   // that each writes
    int margin; // in columns; for the diamond, also the rows at the grid's top and bottom that are left out
    ob_divisor across; // strips side by side
} stencil_strips;

OB_INLINE int stencil_slot_place(int column) {
    return column + (column >> 5) * STENCIL_SLOT_GAP;
}

// The last strip of a row moves left to end with the grid, and writes some cells a second time.
OB_INLINE int64_t stencil_strip_left(const stencil *s, const stencil_strips *strips, int number, int *down) {
    *down = (int)ob_divide((uint32_t)number, strips->across);
    const int64_t across = number - *down * (int)strips->across.value;
    return ob_min(across * (STENCIL_STRIP_COLUMNS - 2 * strips->margin), s->width - STENCIL_STRIP_COLUMNS);
}

OB_INLINE float *stencil_slot(float *ring, int stretch) {
    return ring + (unsigned)stretch % STENCIL_STRIP_RING * STENCIL_STRIP_SLOT;
}

// `unit` is how many cells a lane moves in one access to a grid: 1, or 4 if all stretches and margins are
// aligned for that. It is a constant.
OB_INLINE void stencil_fetch_stretch(float *slot, const float *cells, int lane, int unit) {
    OB_UNROLL_ON_GPU
    for (int i = 0; i < STENCIL_STRIP_COLUMNS; i += unit * OB_WARP)
        stencil_fetch(slot + stencil_slot_place(unit * lane) + stencil_slot_place(i), cells + unit * lane + i,
                      unit);
}

// Waits for the oldest stretch in the ring, and reads the lane's cells of it.
OB_INLINE void stencil_take_stretch(const float *slot, float *own, int lane) {
    OB_AWAIT_FETCHES(STENCIL_STRIP_RING - 1);
    ob_warp_barrier();
    OB_UNROLL_ON_GPU
    for (int i = 0; i < STENCIL_LANE_COLUMNS; i += 4)
        stencil_load(own + i, slot + stencil_slot_place(lane * STENCIL_LANE_COLUMNS) + stencil_slot_place(i),
                     4);
}

// Writes the lanes' cells but for the margins, if they are `valid`. Afterwards the slot is free to fetch
// into.
OB_INLINE void stencil_give_stretch(float *slot, const float *own, float *cells, bool valid, int margin,
                                    int lane, int unit) {
    if (unit == 4) {
        ob_warp_barrier();
        OB_UNROLL_ON_GPU
        for (int i = 0; i < STENCIL_LANE_COLUMNS; i += 4) {
            const int column = lane * STENCIL_LANE_COLUMNS + i;
            if (valid && column >= margin && column < STENCIL_STRIP_COLUMNS - margin)
                stencil_store_quad(cells + column, own + i);
        }
        return;
    }
    OB_UNROLL_ON_GPU
    for (int i = 0; i < STENCIL_LANE_COLUMNS; i += 4)
        stencil_put_quad(slot + stencil_slot_place(lane * STENCIL_LANE_COLUMNS) + stencil_slot_place(i),
                         own + i);
    ob_warp_barrier();
    // A lane reads just the places that it fetches.
    float values[STENCIL_LANE_COLUMNS];
    OB_UNROLL_ON_GPU
    for (int i = 0; i < STENCIL_STRIP_COLUMNS; i += OB_WARP)
        values[i / OB_WARP] = slot[stencil_slot_place(lane) + stencil_slot_place(i)];
    OB_UNROLL_ON_GPU
    for (int i = 0; i < STENCIL_STRIP_COLUMNS; i += OB_WARP) {
        const bool in_margin = (i < STENCIL_STRIP_MARGIN && lane + i < margin) ||
                               (i + OB_WARP > STENCIL_STRIP_COLUMNS - STENCIL_STRIP_MARGIN &&
                                lane + i >= STENCIL_STRIP_COLUMNS - margin);
        if (valid && !in_margin)
            (cells + lane)[i] = values[i / OB_WARP];
    }
}

// One step of the lane's cells. The diamond's results are those of two rows above.
OB_INLINE void stencil_lane_step(const stencil *s, stencil_shape shape, float *own, stencil_sums *sums) {
    enum { OWN = STENCIL_LANE_COLUMNS };
    float row[2 + OWN + 2];
    OB_UNROLL
    for (int i = 0; i < stencil_reach_x(shape); i++) {
        row[1 - i] = stencil_from_lane(own[OWN - 1 - i], -1);
        row[2 + OWN + i] = stencil_from_lane(own[i], 1);
    }
    OB_UNROLL_ON_GPU
    for (int i = 0; i < OWN; i++)
        row[2 + i] = own[i];
    OB_UNROLL_ON_GPU
    for (int i = 0; i < OWN; i++)
        own[i] = shape == STENCIL_LINE ? stencil_line(s->weights, row + 2 + i)
                                       : stencil_feed(s->weights, &sums[i], row + 2 + i);
}

OB_INLINE void stencil_diamond_strip(const stencil *s, const float *from, float *to,
                                     const stencil_strips *strips, int number, int depth, int lane,
                                     float *ring, int unit) {
    enum { AHEAD = STENCIL_STRIP_RING - 1 };
    int down = 0;
    const int64_t left = stencil_strip_left(s, strips, number, &down);
    const int64_t top = strips->margin + (int64_t)down * strips->rows;
    const int rows = (int)ob_min(strips->rows, s->height - strips->margin - top) + 4 * depth;
    const float *in = from + (top - (int64_t)2 * depth) * s->width + left;
    float *out = to + (top - (int64_t)4 * depth) * s->width + left;
    stencil_sums sums[STENCIL_STRIP_DEPTH][STENCIL_LANE_COLUMNS] = {{{{0}}}};
    for (int row = 0; row < AHEAD; row++, in += s->width) {
        stencil_fetch_stretch(stencil_slot(ring, row), in, lane, unit);
        ob_close_fetches();
    }
    // A step has its first input four rows after the step before, so each number of steps has a loop.
    int row = 0;
    OB_UNROLL_ON_GPU
    for (int steps = 1; steps <= STENCIL_STRIP_DEPTH; steps++) {
        OB_UNROLL_ON_GPU_BY(1)
        for (const int end = steps < depth ? 4 * steps : rows; row < end; row++, in += s->width) {
            if (row + AHEAD < rows)
                stencil_fetch_stretch(stencil_slot(ring, row + AHEAD), in, lane, unit);
            float own[STENCIL_LANE_COLUMNS];
            stencil_take_stretch(stencil_slot(ring, row), own, lane);
            OB_UNROLL_ON_GPU
            for (int step = 0; step < steps; step++)
                stencil_lane_step(s, STENCIL_DIAMOND, own, sums[step]);
            stencil_give_stretch(stencil_slot(ring, row), own, out, row >= 4 * depth, strips->margin, lane,
                                 unit);
            out += s->width;
        }
    }
}

OB_INLINE int64_t stencil_stretch_start(const stencil *s, const stencil_strips *strips, int number) {
    int down = 0;
    const int64_t left = stencil_strip_left(s, strips, number, &down);
    return down * s->width + left;
}

// The line's stretches from `first` on, so many `apart`.
OB_INLINE void stencil_line_strips(const stencil *s, const float *from, float *to,
                                   const stencil_strips *strips, int first, int apart, int depth, int lane,
                                   float *ring) {
    enum { AHEAD = STENCIL_STRIP_RING - 1 };
    for (int turn = -AHEAD; first + turn * apart < strips->count; turn++) {
        const int number = first + turn * apart, coming = number + AHEAD * apart;
        if (coming < strips->count)
            stencil_fetch_stretch(stencil_slot(ring, turn + AHEAD),
                                  from + stencil_stretch_start(s, strips, coming), lane, 1);
        if (turn < 0) {
            ob_close_fetches();
            continue;
        }
        float own[STENCIL_LANE_COLUMNS];
        stencil_take_stretch(stencil_slot(ring, turn), own, lane);
        for (int step = 0; step < depth; step++)
            stencil_lane_step(s, STENCIL_LINE, own, NULL);
        stencil_give_stretch(stencil_slot(ring, turn), own, to + stencil_stretch_start(s, strips, number),
                             true, strips->margin, lane, 1);
    }
}

#endif
