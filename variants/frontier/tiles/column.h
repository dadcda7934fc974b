// How a GPU thread relaxes its part of a tile: a run of cells along axis 1. The weights of all their moves
// stay in registers throughout a visit, so a move is one instruction.
#ifndef FRONTIER_COLUMN_H
#define FRONTIER_COLUMN_H

#include "tile.h"

// The columns round a run are numbered like the cells of a 3×3 square, with its own in the middle.
enum { FRONTIER_COLUMNS = 9, FRONTIER_OWN_COLUMN = 4 };

typedef struct frontier_run {
    uint32_t key[FRONTIER_LONGEST_RUN]; // at most the ceiling
    uint32_t fallen;                    // a bit for each cell whose moves the tiles round it haven't seen
    uint32_t weight[FRONTIER_COLUMNS][FRONTIER_LONGEST_RUN][3]; // to the cells before, beside and after each
} frontier_run;

// NOLINTBEGIN(bugprone-macro-parentheses): the counters are declared here
#define FRONTIER_EACH_CELL(i, kind) FRONTIER_EACH(i, 0, FRONTIER_LONGEST_RUN, i < frontier_run_length(kind))
#define FRONTIER_EACH_COLUMN(column, kind)                                                                   \
    FRONTIER_EACH(column, 0, FRONTIER_COLUMNS,                                                               \
                  frontier_moves(kind, column, 0) || column == FRONTIER_OWN_COLUMN)
#define FRONTIER_EACH_STEP(dy, kind, column) FRONTIER_EACH(dy, -1, 2, frontier_moves(kind, column, dy))
// NOLINTEND(bugprone-macro-parentheses)

OB_INLINE frontier_move frontier_move_to(int column, int dy) {
    return frontier_move_by(column % 3 - 1, dy, column / 3 - 1);
}

// Whether there is such a move.
OB_INLINE bool frontier_moves(frontier_kind kind, int column, int dy) {
    const frontier_move move = frontier_move_to(column, dy);
    return move.reach > 0 && move.reach <= kind.reach && !(kind.flat && move.dz);
}

// The first cell of a lane's run.
typedef struct frontier_start {
    int x, y, z;
} frontier_start;

OB_INLINE frontier_start frontier_start_of(const frontier_shape *s, frontier_kind kind, int lane) {
    const int row = lane >> ob_lowest_bit((uint32_t)s->t.side[0]);
    const frontier_start at = {lane & (s->t.side[0] - 1),
                               (row >> ob_lowest_bit((uint32_t)s->t.side[2])) * frontier_run_length(kind),
                               row & (s->t.side[2] - 1)};
    return at;
}

// The cell of a column that lies beside a run's first.
OB_INLINE int frontier_beside(const frontier_shape *s, frontier_kind kind, frontier_start at, int column) {
    const frontier_move move = frontier_move_to(column, 0);
    return frontier_cell(s, kind, at.x, at.y, at.z) + move.dx * s->pitch[0] + move.dz * s->pitch[1];
}

// Seeds count as fallen.
OB_INLINE void frontier_begin_run(const frontier_shape *s, frontier_kind kind, frontier_window w,
                                  const frontier_tile *t, frontier_start at, frontier_run *r) {
    const int own = frontier_beside(s, kind, at, FRONTIER_OWN_COLUMN);
    r->fallen = 0;
    FRONTIER_EACH_CELL(i, kind) {
        r->key[i] = frontier_least(t->keys[own + i], w.ceiling);
        r->fallen |= (uint32_t)(t->visit.seeded && r->key[i] < w.ceiling) << i;
    }
    FRONTIER_EACH_COLUMN(column, kind) {
        const uint32_t *levels = t->levels + frontier_beside(s, kind, at, column);
        FRONTIER_EACH_CELL(i, kind)
            FRONTIER_EACH_STEP(dy, kind, column) {
                const uint32_t cost = s->t.cost[frontier_move_to(column, dy).axes] << w.label_bits;
                r->weight[column][i][dy + 1] =
                    column == FRONTIER_OWN_COLUMN && dy < 0 && i > 0
                        ? r->weight[column][i - 1][2]
                        : ob_add_difference(levels[i + dy], t->levels[own + i], cost);
            }
    }
}

// Takes what the columns round this one offer, then sweeps it down and up. Returns whether a key fell.
// Other threads may be writing those columns; the tile is at rest only after a pass in which none did.
OB_INLINE bool frontier_relax_run(const frontier_shape *s, frontier_kind kind, frontier_tile *t,
                                  frontier_start at, frontier_run *r) {
    const int last = frontier_run_length(kind) - 1;
    uint32_t key[FRONTIER_LONGEST_RUN], fell = 0;
    FRONTIER_EACH_CELL(i, kind)
        key[i] = r->key[i];
    FRONTIER_EACH_COLUMN(column, kind) {
        const uint32_t *keys = t->keys + frontier_beside(s, kind, at, column);
        FRONTIER_EACH_CELL(i, kind)
            FRONTIER_EACH_STEP(dy, kind, column)
                if (column != FRONTIER_OWN_COLUMN || i + dy < 0 || i + dy > last)
                    key[i] =
                        frontier_least(key[i], FRONTIER_PEEK(&keys[i + dy]) + r->weight[column][i][dy + 1]);
    }
    FRONTIER_EACH(i, 1, FRONTIER_LONGEST_RUN, i <= last)
        key[i] = frontier_least(key[i], key[i - 1] + r->weight[FRONTIER_OWN_COLUMN][i][0]);
    FRONTIER_EACH(back, 1, FRONTIER_LONGEST_RUN, back <= last) {
        const int i = last - back;
        key[i] = frontier_least(key[i], key[i + 1] + r->weight[FRONTIER_OWN_COLUMN][i][2]);
    }
    uint32_t *own = t->keys + frontier_beside(s, kind, at, FRONTIER_OWN_COLUMN);
    FRONTIER_EACH_CELL(i, kind) {
        if (key[i] != r->key[i]) {
            FRONTIER_POKE(&own[i], key[i]);
            fell |= 1U << i;
        }
        r->key[i] = key[i];
    }
    r->fallen |= fell;
    return fell;
}

// No other team writes these voxels.
OB_INLINE void frontier_store_run(const frontier_shape *s, frontier_kind kind, frontier_window w,
                                  const frontier_visit *v, uint64_t *keys, frontier_start at,
                                  const frontier_run *r) {
    const uint64_t base = v->base;
    keys += frontier_voxel_at(s, v, at.x, at.y, at.z);
    FRONTIER_EACH_CELL(i, kind) {
        const uint64_t key = frontier_widen(w, base, r->key[i]);
        if (r->fallen >> i & 1)
            FRONTIER_POKE(keys, key);
        keys += s->t.stride[1];
    }
}

// Once the tile is at rest, a move that would still lower a key ends in the halo or above the ceiling. It
// becomes an offer to the tile that it ends in.
OB_INLINE void frontier_offer_run(const frontier_shape *s, frontier_kind kind, frontier_tile *t,
                                  frontier_start at, const frontier_run *r) {
    const int length = frontier_run_length(kind);
    uint32_t key[FRONTIER_LONGEST_RUN];
    FRONTIER_EACH_CELL(i, kind)
        key[i] = r->fallen >> i & 1 ? r->key[i] : (uint32_t)FRONTIER_OUTSIDE;
    uint32_t least[FRONTIER_COLUMNS][3]; // before the run, beside it and after it
    FRONTIER_EACH_COLUMN(column, kind) {
        const uint32_t *keys = t->keys + frontier_beside(s, kind, at, column);
        least[column][0] = least[column][1] = least[column][2] = UINT32_MAX;
        FRONTIER_EACH(to, -1, FRONTIER_LONGEST_RUN + 1, to <= length) {
            uint32_t best = UINT32_MAX, *part = &least[column][(to >= 0) + (to == length)];
            FRONTIER_EACH_STEP(dy, kind, column)
                if (to - dy >= 0 && to - dy < length)
                    best = frontier_least(best, key[to - dy] + r->weight[column][to - dy][dy + 1]);
            *part = frontier_least(*part, best < keys[to] ? best : UINT32_MAX);
        }
    }
    // What a step out of the run along each axis adds to the number of the tile.
    const int along_x[3] = {at.x == 0 ? -1 : 0, 0, at.x == s->t.side[0] - 1 ? 1 : 0};
    const int along_y[3] = {at.y == 0 ? -3 : 0, 0, at.y == s->t.side[1] - length ? 3 : 0};
    const int along_z[3] = {at.z == 0 ? -9 : 0, 0, at.z == s->t.side[2] - 1 ? 9 : 0};
    FRONTIER_EACH_COLUMN(column, kind)
        FRONTIER_EACH(part, 0, 3, least[column][part] != UINT32_MAX)
            frontier_lower(
                &t->offers[FRONTIER_STAY + along_x[column % 3] + along_y[part] + along_z[column / 3]],
                least[column][part]);
}

#endif
