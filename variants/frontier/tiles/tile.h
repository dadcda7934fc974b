// A GPU's tile: its shape, its window of distances, and how it is loaded into team memory with its halo.
// Each thread has a run of cells along axis 1, and neighbouring threads differ along axis 0.
#ifndef FRONTIER_TILE_H
#define FRONTIER_TILE_H

#include "tiling.h"

#include <offbench/launch/range.h>

enum { FRONTIER_LANES = 128, FRONTIER_LONGEST_RUN = 8, FRONTIER_BANKS = 32 };
enum { FRONTIER_CELLS = 3 * (FRONTIER_LANES * FRONTIER_LONGEST_RUN + 3) }; // a line, which has the most halo

// The key of a wall, and of what lies past the window. Walls have a level so high that no move to or from one
// ends in the window, and so low that no sum overflows.
enum { FRONTIER_OUTSIDE = 0x67000000, FRONTIER_WALL_LEVEL = 0x77000000 };

// An unrolled loop, over the values that meet a condition.
// NOLINTBEGIN(bugprone-macro-parentheses): the counters are declared here
#define FRONTIER_EACH(i, first, most, condition)                                                             \
    OB_UNROLL                                                                                                \
    for (int i = (first); i < (most); i++)                                                                   \
        if (condition)
// NOLINTEND(bugprone-macro-parentheses)

// What a kernel is compiled for, which keeps a thread's arrays in registers.
typedef struct frontier_kind {
    int reach;
    bool flat;
} frontier_kind;

// A thread has registers for the weights of about a hundred moves.
OB_INLINE int frontier_run_length(frontier_kind kind) {
    return kind.flat ? FRONTIER_LONGEST_RUN : 4;
}

// How many cells along axis 1 a thread loads at a time. One turn then loads an 8×8×8 or a 32×32 tile.
OB_INLINE int frontier_load_length(frontier_kind kind) {
    return kind.flat ? 12 : 10;
}

static inline frontier_kind frontier_kind_of(const frontier *f) {
    const bool flat = f->nx == 1 || f->ny == 1 || f->nz == 1;
    const frontier_kind kind = {flat && f->reach > 2 ? 2 : f->reach, flat};
    return kind;
}

typedef struct frontier_shape {
    frontier_tiling t;
    ob_divisor across, down;  // tiles along axes 0 and 1
    ob_divisor wide, columns; // cells along axis 0, and in a cut across axis 1, with the halo
    int loads;                // how many pieces of those columns there are
    int pitch[2];             // in team memory, along axes 0 and 2
} frontier_shape;

// A tile is as near a cube as the volume allows, with sides that are powers of two. Runs lie along the
// longest, and if there is a choice not along x, so that a warp reads and writes whole rows.
static inline frontier_shape frontier_shape_of(const frontier *f) {
    const frontier_kind kind = frontier_kind_of(f);
    const int64_t length[3] = {f->nx, f->ny, f->nz};
    int side[3] = {1, 1, 1}, along = 1;
    for (int cells = 1; cells < FRONTIER_LANES * frontier_run_length(kind); cells *= 2) {
        int grown = along;
        for (int turn = 3, least = INT32_MAX; turn > 0; turn--) // x, z, y; the last wins a tie
            if (side[turn % 3] < length[turn % 3] && side[turn % 3] <= least)
                grown = turn % 3, least = side[grown];
        side[grown] *= 2;
        along = side[grown] > side[along] ? grown : along;
    }
    const int first = along == 0 ? 1 : 0, last = along == 2 ? 1 : 2;
    const int order[3] = {length[first] > 1 ? first : last, along, length[first] > 1 ? last : first};
    const int sides[3] = {side[order[0]], side[along], side[order[2]]};
    frontier_shape s;
    s.t = frontier_tiling_of(f, order, sides);
    s.across = ob_divisor_of((uint32_t)ob_min(s.t.count[0], INT32_MAX));
    s.down = ob_divisor_of((uint32_t)ob_min(s.t.count[1], INT32_MAX));
    s.wide = ob_divisor_of((uint32_t)sides[0] + 2);
    s.columns = ob_divisor_of(s.wide.value * (kind.flat ? 1 : (uint32_t)sides[2] + 2));
    s.loads = (int)(s.columns.value * ob_pieces(sides[1] + 2, frontier_load_length(kind)));
    // These put the same cell of 32 neighbouring columns in 32 different banks.
    s.pitch[0] = sides[1] + 3;
    s.pitch[1] = sides[0] * s.pitch[0] + (int)ob_pieces(2 * s.pitch[0], FRONTIER_BANKS) * FRONTIER_BANKS;
    return s;
}

// The tile that a team is visiting. Its cells count from 0 along each axis, and the halo's from -1.
typedef struct frontier_visit {
    uint64_t base;
    int64_t voxel;        // that cell (0, 0, 0) is
    int first[3], end[3]; // the cells that lie in the volume
    uint32_t tile;
    bool seeded;
} frontier_visit;

// In team memory.
typedef struct frontier_tile {
    frontier_visit visit;
    uint32_t offers[FRONTIER_MOVES]; // the least key that it offers each tile round it, and itself
    uint32_t later;                  // its offer to itself for a later window, as a distance from the base
    uint32_t keys[FRONTIER_CELLS];
    uint32_t levels[FRONTIER_CELLS]; // shifted like distances
} frontier_tile;

// A narrow key's label takes only the bits that the seeds need, which widens the window.
typedef struct frontier_window {
    int label_bits;
    uint32_t ceiling; // keys fall only to below this, so every move from one that fell ends in the window
    uint32_t horizon; // moves from here on may end above the ceiling
} frontier_window;

// `labels` has every bit that some label has.
OB_INLINE frontier_window frontier_window_of(const frontier_tiling *t, uint32_t labels) {
    frontier_window w = {0};
    while (labels >> w.label_bits)
        w.label_bits++;
    w.ceiling = FRONTIER_OUTSIDE - (t->dearest << w.label_bits);
    w.horizon = w.ceiling - (t->dearest << w.label_bits);
    return w;
}

OB_INLINE uint32_t frontier_narrow(frontier_window w, uint64_t base, uint64_t key) {
    const uint64_t start = base << FRONTIER_LABEL_BITS;
    const uint64_t end = start + ((uint64_t)(FRONTIER_OUTSIDE >> w.label_bits) << FRONTIER_LABEL_BITS);
    // Moves the distance down to the label by arithmetic, for which a GPU has more units than for shifts.
    const uint32_t gap = (1U << FRONTIER_LABEL_BITS) - (1U << w.label_bits);
    const uint32_t within =
        (uint32_t)key - (uint32_t)(key >> FRONTIER_LABEL_BITS) * gap - ((uint32_t)base << w.label_bits);
    return key < start ? 0 : key < end ? within : (uint32_t)FRONTIER_OUTSIDE;
}

OB_INLINE uint64_t frontier_widen(frontier_window w, uint64_t base, uint32_t key) {
    const uint32_t gap = (1U << FRONTIER_LABEL_BITS) - (1U << w.label_bits);
    return (base << FRONTIER_LABEL_BITS) + key + (uint64_t)(key >> w.label_bits) * gap;
}

// One thread does these two for its team.
OB_INLINE void frontier_locate(const frontier_shape *s, uint32_t tile, frontier_visit *v) {
    const uint32_t row = ob_divide(tile, s->across), layer = ob_divide(row, s->down);
    const uint32_t place[3] = {tile - row * s->across.value, row - layer * s->down.value, layer};
    int64_t voxel = 0;
    OB_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const int64_t start = (int64_t)((uint64_t)place[axis] * (uint32_t)s->t.side[axis]);
        voxel += start * s->t.stride[axis];
        v->first[axis] = place[axis] ? -1 : 0;
        v->end[axis] = (int)ob_min(s->t.length[axis] - start, s->t.side[axis] + 1);
    }
    v->voxel = voxel;
    v->tile = tile;
}

// Only seeds make an offer of 0.
OB_INLINE void frontier_accept(const frontier_shape *s, uint64_t offer, frontier_visit *v) {
    v->base = frontier_base(&s->t, offer);
    v->seeded = offer == 0;
}

OB_INLINE int64_t frontier_voxel_at(const frontier_shape *s, const frontier_visit *v, int x, int y, int z) {
    return v->voxel + x * s->t.stride[0] + y * s->t.stride[1] + z * s->t.stride[2];
}

OB_INLINE int frontier_cell(const frontier_shape *s, frontier_kind kind, int x, int y, int z) {
    return (x + 1) * s->pitch[0] + y + 1 + (kind.flat ? 0 : (z + 1) * s->pitch[1]);
}

// Loads one of the pieces of columns, if there are so many. What lies outside the volume is a wall.
// The whole warp calls it.
OB_INLINE void frontier_tile_load(const frontier_shape *s, frontier_kind kind, frontier_window w,
                                  const frontier_data *d, frontier_tile *t, uint32_t piece) {
    enum { MOST = 12 };
    const int length = frontier_load_length(kind);
    const uint32_t part = ob_divide(piece, s->columns), column = piece - part * s->columns.value;
    const uint32_t plane = kind.flat ? 0 : ob_divide(column, s->wide);
    // The last piece overlaps the one before, and ends with the column.
    const int x = (int)(column - plane * s->wide.value) - 1, z = kind.flat ? 0 : (int)plane - 1;
    const int y = (int)frontier_least(part * (uint32_t)length, (uint32_t)(s->t.side[1] + 2 - length)) - 1;
    const frontier_visit *v = &t->visit;
    const bool inside = (x >= v->first[0]) & (x < v->end[0]) & (z >= v->first[2]) & (z < v->end[2]);
    const bool wanted = piece < (uint32_t)s->loads;
    const int end = inside && wanted ? v->end[1] - y : 0;
    const int64_t voxel = frontier_voxel_at(s, v, x, y, z);
    const uint64_t *keys = d->keys + voxel;
    const int16_t *levels = (const int16_t *)d->levels + voxel;
    uint64_t key[MOST];
    int level[MOST]; // -1 for a wall
    FRONTIER_EACH(i, 0, MOST, i < length) {
        key[i] = FRONTIER_FAR;
        level[i] = -1;
        if (i < end && (i > 0 || y >= v->first[1])) {
            key[i] = FRONTIER_PEEK(keys);
            level[i] = *levels;
        }
        keys += s->t.stride[1], levels += s->t.stride[1];
    }
    ob_warp_barrier(); // or the assembler may wait for each load before it starts the next
    if (!wanted)
        return;
    const int cell = frontier_cell(s, kind, x, y, z);
    const uint64_t base = v->base;
    int32_t highest = 0; // of the keys that aren't far
    FRONTIER_EACH(i, 0, MOST, i < length) {
        const uint32_t narrow = frontier_narrow(w, base, key[i]);
        FRONTIER_POKE(&t->keys[cell + i], narrow);
        FRONTIER_POKE(&t->levels[cell + i],
                      frontier_least((uint32_t)level[i] << w.label_bits, FRONTIER_WALL_LEVEL));
        const int32_t reached = (int32_t)(narrow | (uint32_t)((key[i] & FRONTIER_FAR) >> 32));
        highest = reached > highest ? reached : highest;
    }
    if ((uint32_t)highest < w.horizon)
        return;
    uint64_t later = FRONTIER_FAR;
    FRONTIER_EACH(i, 0, MOST, i < length && key[i] >= frontier_widen(w, base, w.horizon) && key[i] < later)
        later = key[i];
    const int64_t distance = (int64_t)((later >> FRONTIER_LABEL_BITS) - base);
    frontier_lower(&t->later, (uint32_t)ob_clamp(distance, w.ceiling >> w.label_bits, INT32_MAX));
}

#endif
