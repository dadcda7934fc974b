// How a GPU thread relaxes its part of a tile: a run of cells along y, in registers.
#ifndef FRONTIER_COLUMN_H
#define FRONTIER_COLUMN_H

#include "tile.h"

enum { FRONTIER_RUN = 4, FRONTIER_LANES = FRONTIER_FACE * FRONTIER_SIDE / FRONTIER_RUN };

// Takes what the columns round this one offer, then sweeps it down and up. Returns whether a key fell.
// Other threads may be writing those columns; the tile is at rest only after a pass in which none did.
OB_INLINE bool frontier_relax_run(const frontier *f, frontier_tile *t, int lane, int reach) {
    const unsigned place = (unsigned)lane % FRONTIER_FACE, part = (unsigned)lane / FRONTIER_FACE;
    const int top = frontier_cell((int)(1 + place % FRONTIER_SIDE), (int)part * FRONTIER_RUN,
                                  (int)(1 + place / FRONTIER_SIDE));
    uint32_t *keys = t->keys + top;
    const uint32_t *levels = t->levels + top;
    uint32_t old[FRONTIER_RUN + 2], key[FRONTIER_RUN + 2], level[FRONTIER_RUN + 2];
    OB_UNROLL
    for (int i = 0; i < FRONTIER_RUN + 2; i++) {
        key[i] = old[i] = FRONTIER_PEEK(&keys[i * FRONTIER_ROW]);
        level[i] = levels[i * FRONTIER_ROW];
    }
    OB_UNROLL
    for (int number = 0; number < FRONTIER_MOVES; number++) {
        const frontier_move move = frontier_move_by(number / 3 % 3 - 1, number % 3 - 1, number / 9 - 1);
        if (move.reach > reach || (move.dx == 0 && move.dz == 0))
            continue;
        OB_UNROLL
        for (int i = 1; i <= FRONTIER_RUN; i++) {
            const int from = frontier_cell(move.dx, i + move.dy, move.dz);
            key[i] = frontier_least(key[i], FRONTIER_PEEK(&keys[from]) +
                                                frontier_cell_weight(f, move, levels[from], level[i]));
        }
    }
    uint32_t weight[FRONTIER_RUN + 1];
    OB_UNROLL
    for (int i = 0; i <= FRONTIER_RUN; i++)
        weight[i] = frontier_cell_weight(f, frontier_move_by(0, 1, 0), level[i], level[i + 1]);
    OB_UNROLL
    for (int i = 1; i <= FRONTIER_RUN; i++)
        key[i] = frontier_unless_wall(frontier_least(key[i], key[i - 1] + weight[i - 1]), level[i]);
    bool fell = false;
    OB_UNROLL
    for (int i = FRONTIER_RUN; i >= 1; i--) {
        key[i] = frontier_unless_wall(frontier_least(key[i], key[i + 1] + weight[i]), level[i]);
        FRONTIER_POKE(&keys[i * FRONTIER_ROW], key[i]);
        fell |= key[i] != old[i];
    }
    return fell;
}

// A move or a place given along `axis` and the two others.
OB_INLINE frontier_move frontier_turned(int axis, int along, int u, int v) {
    return axis == 0   ? frontier_move_by(along, u, v)
           : axis == 1 ? frontier_move_by(u, along, v)
                       : frontier_move_by(u, v, along);
}

// Offers the moves that leave the tile from one cell of a face, which lies on `side` (-1 or 1) of `axis`.
OB_INLINE void frontier_offer_from(const frontier *f, frontier_tile *t, int axis, int side, int u, int v,
                                   int reach) {
    const frontier_move at = frontier_turned(axis, side < 0 ? 1 : FRONTIER_SIDE, u, v),
                        out = frontier_turned(axis, side, 0, 0);
    const int cell = frontier_cell(at.dx, at.dy, at.dz),
              opposite = cell + frontier_cell(out.dx, out.dy, out.dz);
    const int facing = FRONTIER_STAY + out.dx + 3 * out.dy + 9 * out.dz;
    const uint32_t key = t->keys[cell], level = t->levels[cell];
    const uint32_t *keys = t->keys + opposite, *levels = t->levels + opposite;
    uint32_t least = UINT32_MAX;
    OB_UNROLL
    for (int number = 0; number < 9; number++) {
        const int du = number % 3 - 1, dv = number / 3 - 1;
        const frontier_move move = frontier_turned(axis, 1, du, dv), aside = frontier_turned(axis, 0, du, dv);
        if (move.reach > reach)
            continue;
        const int to = frontier_cell(aside.dx, aside.dy, aside.dz);
        const uint32_t other = levels[to], offer = key + frontier_cell_weight(f, move, level, other);
        const bool gains = frontier_unless_wall(offer, other) < keys[to];
        const frontier_move past = frontier_turned(axis, 0, u == (du < 0 ? 1 : FRONTIER_SIDE) ? du : 0,
                                                   v == (dv < 0 ? 1 : FRONTIER_SIDE) ? dv : 0);
        least = gains && !past.reach ? frontier_least(least, offer) : least;
        if (gains && past.reach)
            frontier_lower_in_team(&t->offers[facing + past.dx + 3 * past.dy + 9 * past.dz],
                                   offer >> FRONTIER_LABEL_BITS);
    }
    if (least != UINT32_MAX)
        frontier_lower_in_team(&t->offers[facing], least >> FRONTIER_LABEL_BITS);
}

// One of the 2×8×8 jobs that end a visit: the offers from a place on three faces, and for half of them a
// store.
OB_INLINE void frontier_tile_finish(const frontier *f, uint64_t *keys, frontier_tile *t, int job,
                                    bool changed, int reach) {
    if (changed && job < FRONTIER_FACE)
        frontier_tile_store(f, keys, t, job);
    OB_UNROLL
    for (int axis = 0; axis < 3; axis++)
        frontier_offer_from(f, t, axis, job < FRONTIER_FACE ? -1 : 1, 1 + job % FRONTIER_SIDE,
                            1 + job / FRONTIER_SIDE % FRONTIER_SIDE, reach);
}

#endif
