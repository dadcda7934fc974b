// A tile: a rectangle of the grid that one CPU thread takes through all the steps of a pass.
#ifndef STENCIL_TILE_H
#define STENCIL_TILE_H

#include "rows.h"

// The cells from `begin` to just before `end` along one axis.
typedef struct stencil_span {
    int64_t begin, end;
} stencil_span;

// Vectors lie along a tile's rows.
typedef enum stencil_layout {
    STENCIL_STRAIGHT,
    STENCIL_TURNED, // for a grid narrower than a vector or two: the tile's rows are the grid's columns
    STENCIL_LIFTED, // for many steps of the diamond on wide rows: see lift.h
} stencil_layout;

typedef struct stencil_tile {
    const stencil *s;
    const float *from;
    float *to;
    stencil_layout layout;
    bool streams;               // the grid is too big for the cache, so results go straight to memory
    stencil_span rows, columns; // to write; the columns begin at a multiple of STENCIL_LANES
    int64_t depth;              // how many steps
    float *scratch;             // the thread's own STENCIL_SCRATCH_FLOATS, aligned to a vector
} stencil_tile;

// The scratch holds a tile of so many columns, or twice as many if it is a whole grid's one or two rows or
// its steps don't look down. Its steps together may look so far in any direction.
enum { STENCIL_SCRATCH_FLOATS = 168 << 10, STENCIL_TILE_COLUMNS = 1024, STENCIL_TILE_REACH = 52 };

// The grid's length, and how far a step looks, down a tile's rows and across its columns.
typedef struct stencil_view {
    int64_t height, width, reach_down, reach_across;
} stencil_view;

static inline stencil_view stencil_view_of(const stencil *s, stencil_layout layout) {
    const int64_t reach_y = stencil_reach_y(s->shape), reach_x = stencil_reach_x(s->shape);
    return layout == STENCIL_TURNED ? (stencil_view){s->width, s->height, reach_x, reach_y}
                                    : (stencil_view){s->height, s->width, reach_y, reach_x};
}

// How many rows of how many vectors the tile computes in a step, on average over its steps.
void stencil_measure_tile(const stencil_tile *tile, double *rows, double *vectors);

void stencil_advance_tile(const stencil_tile *tile);

// For one step of a straight tile that has at least so many columns. It needs no scratch.
enum { STENCIL_DIRECT_COLUMNS = 128 };
void stencil_advance_directly(const stencil_tile *tile);

#endif
