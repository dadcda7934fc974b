// One visit to a tile: load it with its halo, relax it to rest, store it, and wake the tiles that it
// improves. This is a GPU's 8×8×8 tile; rows.h has the CPU's, which shares its window.
//
// Inside, keys have 32 bits, which makes a move two instructions: 15 bits of distance from a base just under
// the tile's offer, and the label. A key below that window becomes 0, since its moves were made before.
// One near or past the window's end wakes the tile again, for a later window. So the result is exact.
#ifndef FRONTIER_TILE_H
#define FRONTIER_TILE_H

#include "board.h"

// The pitch of a plane puts a warp's 8 cells from each of 4 planes in 32 different banks.
enum {
    FRONTIER_ROW = FRONTIER_SIDE + 2,
    FRONTIER_PLANE = 104,
    FRONTIER_CELLS = FRONTIER_ROW * FRONTIER_PLANE
};
enum {
    FRONTIER_FACE = FRONTIER_SIDE * FRONTIER_SIDE,
    FRONTIER_WINDOW = 1 << 15,
    FRONTIER_DEAREST_IN_TILE = 3 << 12
};

#define FRONTIER_OUTSIDE 0x80000000U // the key of a wall, and of what lies past the window

typedef struct frontier_tile {
    uint32_t keys[FRONTIER_CELLS];
    uint32_t levels[FRONTIER_CELLS]; // shifted like distances; 1 for a wall, and outside the volume
    uint32_t offers[FRONTIER_MOVES]; // to the tiles round it and to itself, from the base
    uint32_t number;
    uint32_t x, y, z; // in tiles
    uint32_t horizon; // moves from this distance on may leave the window
    bool found;
    uint64_t base;
} frontier_tile;

// Whether a window has room for a move behind the offer, one ahead, and progress between.
// Otherwise `tiles` sweeps with a mask.
static inline bool frontier_fits_tiles(const ob_run *run) {
    return frontier_dearest(frontier_of(run)) < FRONTIER_DEAREST_IN_TILE;
}

OB_INLINE int frontier_cell(int x, int y, int z) {
    return z * FRONTIER_PLANE + y * FRONTIER_ROW + x;
}

OB_INLINE uint32_t frontier_least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

// frontier_weight in 32 bits.
OB_INLINE uint32_t frontier_cell_weight(const frontier *f, frontier_move move, uint32_t from, uint32_t to) {
    return ob_add_difference(from, to, (uint32_t)f->cost[move.axes] << FRONTIER_LABEL_BITS);
}

// Keeps a wall's key outside.
OB_INLINE uint32_t frontier_unless_wall(uint32_t key, uint32_t level) {
    return key > level << 31 ? key : level << 31;
}

// One thread takes a tile for its team, if any is left.
OB_INLINE void frontier_tile_take(const frontier *f, const frontier_board *b, frontier_tile *t) {
    uint32_t number = 0;
    const uint64_t offer = frontier_take(b, &number), dearest = (uint64_t)frontier_dearest(f);
    t->found = offer != FRONTIER_NO_OFFER;
    t->number = number;
    t->x = number % b->across;
    t->y = number / b->across % b->down;
    t->z = number / b->across / b->down;
    t->base = offer > dearest ? offer - dearest : 0;
    t->horizon = (uint32_t)(FRONTIER_WINDOW - dearest);
    for (int move = 0; move < FRONTIER_MOVES; move++)
        t->offers[move] = UINT32_MAX;
}

OB_INLINE int64_t frontier_tile_start(uint32_t tile, int cell) {
    return (int64_t)tile * FRONTIER_SIDE + cell - 1;
}

OB_INLINE uint32_t frontier_narrow(uint64_t key, uint64_t base) {
    const uint64_t start = base << FRONTIER_LABEL_BITS, within = (key > start ? key : start) - start;
    return (uint32_t)(within < FRONTIER_OUTSIDE ? within : FRONTIER_OUTSIDE);
}

// Lowers `later` to a key that is at the distance `horizon` or past it.
OB_INLINE uint64_t frontier_keep_later(uint64_t later, uint64_t key, uint64_t horizon) {
    const uint64_t past = key >= horizon << FRONTIER_LABEL_BITS ? key : FRONTIER_FAR;
    return past < later ? past : later;
}

OB_INLINE uint32_t frontier_cell_level(uint32_t level) {
    return level == FRONTIER_WALL ? 1 : level << FRONTIER_LABEL_BITS;
}

OB_INLINE void frontier_tile_return_at(frontier_tile *t, uint64_t key) {
    if (key == FRONTIER_FAR)
        return;
    const int64_t distance = (int64_t)((key >> FRONTIER_LABEL_BITS) - t->base);
    frontier_lower_in_team(&t->offers[FRONTIER_STAY], (uint32_t)ob_min(distance, UINT32_MAX - 1));
}

// Loads one of the 10×10 columns along z.
OB_INLINE void frontier_tile_load(const frontier *f, const uint16_t *levels, const uint64_t *keys,
                                  frontier_tile *t, int column) {
    const int64_t x = frontier_tile_start(t->x, column % FRONTIER_ROW);
    const int64_t y = frontier_tile_start(t->y, column / FRONTIER_ROW), z = frontier_tile_start(t->z, 0);
    const bool inside = x >= 0 && x < f->nx && y >= 0 && y < f->ny;
    const int first = z < 0, end = inside ? (int)ob_min(FRONTIER_ROW, f->nz - z) : 0;
    const int64_t voxel = (z * f->ny + y) * f->nx + x;
    uint64_t key[FRONTIER_ROW], later = FRONTIER_FAR;
    uint32_t level[FRONTIER_ROW];
    OB_UNROLL
    for (int i = 0; i < FRONTIER_ROW; i++) {
        key[i] = FRONTIER_FAR;
        level[i] = FRONTIER_WALL;
        if (i >= first && i < end) {
            key[i] = FRONTIER_PEEK(&keys[voxel + i * f->ny * f->nx]);
            level[i] = levels[voxel + i * f->ny * f->nx];
        }
    }
    const uint64_t base = t->base, horizon = base + t->horizon;
    OB_UNROLL
    for (int i = 0; i < FRONTIER_ROW; i++) {
        t->keys[column + i * FRONTIER_PLANE] = frontier_narrow(key[i], base);
        later = frontier_keep_later(later, key[i], horizon);
        t->levels[column + i * FRONTIER_PLANE] = frontier_cell_level(level[i]);
    }
    frontier_tile_return_at(t, later);
}

// Stores one of the 8×8 inner columns along z. No other tile writes these voxels.
OB_INLINE void frontier_tile_store(const frontier *f, uint64_t *keys, frontier_tile *t, int column) {
    const int x = 1 + column % FRONTIER_SIDE, y = 1 + column / FRONTIER_SIDE;
    const int64_t voxel = (frontier_tile_start(t->z, 1) * f->ny + frontier_tile_start(t->y, y)) * f->nx +
                          frontier_tile_start(t->x, x);
    const uint64_t start = t->base << FRONTIER_LABEL_BITS;
    const uint32_t horizon = t->horizon << FRONTIER_LABEL_BITS;
    uint32_t later = FRONTIER_OUTSIDE;
    OB_UNROLL
    for (int i = 0; i < FRONTIER_SIDE; i++) {
        const uint32_t key = t->keys[frontier_cell(x, y, 1 + i)];
        if (key > 0 && key < FRONTIER_OUTSIDE)
            FRONTIER_POKE(&keys[voxel + i * f->ny * f->nx], start + key);
        later = key >= horizon ? frontier_least(later, key) : later;
    }
    frontier_tile_return_at(t, later < FRONTIER_OUTSIDE ? start + later : FRONTIER_FAR);
}

// Which of the three tiles along an axis holds a cell.
OB_INLINE int frontier_tile_of(int cell) {
    return (cell > 0) + (cell > FRONTIER_SIDE);
}

// Passes on the offer to that tile, if there is one.
OB_INLINE void frontier_tile_wake(const frontier_board *b, const frontier_tile *t, int number) {
    if (t->offers[number] != UINT32_MAX)
        frontier_wake(b, frontier_tile_by(b, t->number, number), t->base + t->offers[number]);
}

#endif
