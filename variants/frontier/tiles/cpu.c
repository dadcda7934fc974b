// Tiles on the CPU: a thread relaxes one in its first cache, 16 cells at a time.
#include "solve.h"
#include "tile.h"

#include <stdalign.h>
#include <string.h>

// From a plane's first inner cell on, 5 vectors of 16 cover its inner cells and the halo between their rows.
enum { SPAN = FRONTIER_SIDE * FRONTIER_ROW };

// Moves into the halo read up to a plane, a row and a cell beyond it.
enum { MARGIN = 128, PADDED = MARGIN + FRONTIER_CELLS + MARGIN, WHOLE_PLANE = 112 };

typedef struct workspace {
    alignas(64) uint32_t before[5]; // so that each span starts on a 32-byte line
    frontier_tile tile;
    alignas(64) uint32_t halo[SPAN];          // FRONTIER_OUTSIDE for a span's halo cells
    uint32_t sources[PADDED], levels[PADDED]; // the tile again, with keys for its inner cells alone
} workspace;

// A maze or a thin volume has many rounds with little in each, so the survey passes over groups of tiles
// where none waits. Each group has the last round that must look at it.
enum { GROUP = 128 };

static ob_status prepare(ob_run *run) {
    const size_t groups = (size_t)ob_pieces(frontier_tiles(frontier_of(run)), GROUP);
    return frontier_fits_tiles(run) ? frontier_prepare_board(run, groups * sizeof(uint32_t))
                                    : frontier_prepare_mask_on_threads(run);
}

static uint32_t *group_of(const frontier_board *board, uint32_t tile) {
    return board->stamps + 3 * (size_t)board->tiles + tile / GROUP;
}

static void survey_again(const frontier_board *board, uint32_t tile) {
    if (FRONTIER_PEEK(group_of(board, tile)) <= board->round)
        FRONTIER_POKE(group_of(board, tile), board->round + 1);
}

static void survey(const frontier_board board, const ob_thread *self) {
    for (uint32_t first = (uint32_t)self->number * GROUP; first < board.tiles;
         first += (uint32_t)self->count * GROUP)
        if (FRONTIER_PEEK(group_of(&board, first)) >= board.round &&
            frontier_survey(&board, first, frontier_least(first + GROUP, board.tiles), 1))
            survey_again(&board, first);
}

// The best that their neighbours offer to `count` cells in a row.
OB_INLINE void pull_cells(const frontier *f, const uint32_t *keys, const uint32_t *levels, int count,
                          int reach, uint32_t *restrict best) {
    for (int i = 0; i < count; i++) {
        uint32_t least = UINT32_MAX;
        OB_UNROLL
        for (int number = 0; number < FRONTIER_MOVES; number++) {
            const frontier_move move = frontier_move_at(number);
            const int from = i + frontier_cell(move.dx, move.dy, move.dz);
            if (move.reach > 0 && move.reach <= reach)
                least = frontier_least(least,
                                       keys[from] + frontier_cell_weight(f, move, levels[from], levels[i]));
        }
        best[i] = frontier_unless_wall(least, levels[i]);
    }
}

// Sweeps the planes down and up in turn, passing over those with no change in or beside them.
// Returns whether any changed.
OB_INLINE bool relax(const frontier *f, workspace *w, int reach) {
    bool changed = false;
    for (unsigned due = 0x1FE, down = 1; due & 0x1FE; down = !down)
        for (int step = 0; step < FRONTIER_SIDE; step++) {
            const int z = down ? 1 + step : FRONTIER_SIDE - step, first = frontier_cell(1, 1, z);
            if (!(due >> z & 1))
                continue;
            uint32_t best[SPAN], *keys = w->tile.keys + first, fell = 0;
            pull_cells(f, keys, w->tile.levels + first, SPAN, reach, best);
            for (int i = 0; i < SPAN; i++) {
                const uint32_t key = frontier_least(keys[i], best[i] | w->halo[i]);
                fell |= key ^ keys[i];
                keys[i] = key;
            }
            due = fell ? due | 7U << (z - 1) : due & ~(1U << z);
            changed |= fell != 0;
        }
    return changed;
}

OB_INLINE void load(const frontier *f, const frontier_data *d, frontier_tile *t) {
    const int64_t left = frontier_tile_start(t->x, 0), top = frontier_tile_start(t->y, 0);
    const int64_t front = frontier_tile_start(t->z, 0);
    const int first = left < 0, end = (int)ob_min(FRONTIER_ROW, f->nx - left);
    uint64_t later = FRONTIER_FAR;
    for (int z = 0; z < FRONTIER_ROW; z++) {
        uint64_t keys[FRONTIER_PLANE];
        uint16_t levels[FRONTIER_PLANE];
        for (int i = 0; i < FRONTIER_PLANE; i++) {
            keys[i] = FRONTIER_FAR;
            levels[i] = FRONTIER_WALL;
        }
        const bool inside = front + z >= 0 && front + z < f->nz;
        for (int y = top < 0; inside && y < FRONTIER_ROW && top + y < f->ny; y++) {
            const int64_t row = ((front + z) * f->ny + top + y) * f->nx + left;
            if (first == 0 && end == FRONTIER_ROW) {
                OB_UNROLL
                for (int x = 0; x < FRONTIER_ROW; x++)
                    keys[y * FRONTIER_ROW + x] = FRONTIER_PEEK(&d->keys[row + x]);
                memcpy(levels + y * FRONTIER_ROW, d->levels + row, FRONTIER_ROW * sizeof *levels);
                continue;
            }
            for (int x = first; x < end; x++) {
                keys[y * FRONTIER_ROW + x] = FRONTIER_PEEK(&d->keys[row + x]);
                levels[y * FRONTIER_ROW + x] = d->levels[row + x];
            }
        }
        const uint64_t base = t->base, horizon = base + t->horizon;
        for (int i = 0; i < FRONTIER_PLANE; i++) {
            t->keys[z * FRONTIER_PLANE + i] = frontier_narrow(keys[i], base);
            later = frontier_keep_later(later, keys[i], horizon);
            t->levels[z * FRONTIER_PLANE + i] = frontier_cell_level(levels[i]);
        }
    }
    frontier_tile_return_at(t, later);
}

// Finds what the inner cells offer the halo, for all of a plane at once, and then the least for each tile.
OB_INLINE void offer(const frontier *f, workspace *w, int reach) {
    frontier_tile *t = &w->tile;
    memcpy(w->levels + MARGIN, t->levels, sizeof t->levels);
    for (int z = 1; z <= FRONTIER_SIDE; z++)
        for (int i = 0, first = frontier_cell(1, 1, z); i < SPAN; i++)
            w->sources[MARGIN + first + i] = w->halo[i] ? FRONTIER_OUTSIDE : t->keys[first + i];
    uint32_t gains[3][FRONTIER_PLANE], best[WHOLE_PLANE];
    memset(gains, 0xFF, sizeof gains);
    for (int z = 0; z < FRONTIER_ROW; z++) {
        const int first = z * FRONTIER_PLANE;
        uint32_t *least = gains[frontier_tile_of(z)];
        pull_cells(f, w->sources + MARGIN + first, w->levels + MARGIN + first, WHOLE_PLANE, reach, best);
        for (int i = 0; i < FRONTIER_PLANE; i++)
            least[i] = frontier_least(least[i], best[i] < t->keys[first + i] ? best[i] : UINT32_MAX);
    }
    for (int layer = 0; layer < 3; layer++) {
        uint32_t least[9];
        memset(least, 0xFF, sizeof least);
        OB_UNROLL
        for (int y = 0; y < FRONTIER_ROW; y++) {
            OB_UNROLL
            for (int x = 0; x < FRONTIER_ROW; x++) {
                const int tile = 3 * frontier_tile_of(y) + frontier_tile_of(x);
                least[tile] = frontier_least(least[tile], gains[layer][y * FRONTIER_ROW + x]);
            }
        }
        for (int tile = 0; tile < 9; tile++)
            if (least[tile] != UINT32_MAX)
                frontier_lower_in_team(&t->offers[9 * layer + tile], least[tile] >> FRONTIER_LABEL_BITS);
    }
}

OB_INLINE void visit_at(const frontier *f, const frontier_data *d, workspace *w, int reach) {
    load(f, d, &w->tile);
    const bool changed = relax(f, w, reach);
    for (int column = 0; changed && column < FRONTIER_FACE; column++)
        frontier_tile_store(f, d->keys, &w->tile, column);
    offer(f, w, reach);
}

OB_VECTORISED static void visit(const frontier f, const frontier_data d, workspace *w) {
    if (f.reach == 1)
        visit_at(&f, &d, w, 1);
    else if (f.reach == 2)
        visit_at(&f, &d, w, 2);
    else
        visit_at(&f, &d, w, 3);
}

static void visit_listed(const frontier *f, const frontier_data d, const frontier_board *board) {
    workspace w = {0};
    for (int i = 0; i < SPAN; i += FRONTIER_ROW)
        w.halo[i + FRONTIER_SIDE] = w.halo[i + FRONTIER_SIDE + 1] = FRONTIER_OUTSIDE;
    for (int i = 0; i < PADDED; i++)
        w.sources[i] = FRONTIER_OUTSIDE;
    for (frontier_tile_take(f, board, &w.tile); w.tile.found; frontier_tile_take(f, board, &w.tile)) {
        visit(*f, d, &w);
        for (int number = 0; number < FRONTIER_MOVES; number++) {
            frontier_tile_wake(board, &w.tile, number);
            if (w.tile.offers[number] != UINT32_MAX)
                survey_again(board, frontier_tile_beside(board, &w.tile, number));
        }
    }
}

static void wake_seeds(const ob_run *run, const frontier_board *board, ob_range voxels) {
    enum { PIECE = 1024 };
    const uint16_t *seeds = run->buffers[FRONTIER_SEEDS];
    for (size_t first = voxels.begin; first < voxels.end; first += PIECE) {
        const ob_range piece = {first, voxels.end - first < PIECE ? voxels.end : first + PIECE};
        if (!frontier_seed_keys(run, piece))
            continue;
        for (size_t i = piece.begin; i < piece.end; i++)
            if (seeds[i])
                frontier_wake_seed(frontier_of(run), board, (int64_t)i);
    }
}

static void visit_tiles(ob_thread *self) {
    ob_run *run = self->run;
    const frontier *f = frontier_of(run);
    frontier_board board = frontier_board_at(f, run->state, 0);
    const ob_range mine = ob_own_share(self, board.tiles);
    for (uint32_t tile = (uint32_t)mine.begin; tile < mine.end; tile++) {
        frontier_clear_tile(&board, tile);
        FRONTIER_POKE(group_of(&board, tile), 0);
    }
    ob_barrier(self);
    wake_seeds(run, &board, ob_own_share(self, frontier_voxels(f)));
    ob_barrier(self);
    while (frontier_open_round(&board, frontier_rise(f), (uint32_t)self->count, self->number == 0)) {
        survey(board, self);
        visit_listed(f, frontier_data_of(run), &board);
        if (self->number == 0)
            frontier_book_round(run, board.now);
        ob_barrier(self);
        board = frontier_board_at(f, run->state, board.round + 1);
    }
}

static ob_status solve(ob_run *run, int64_t steps) {
    return frontier_solve_on_threads(run, steps,
                                     frontier_fits_tiles(run) ? visit_tiles : frontier_sweep_mask_on_threads);
}

const ob_variant OB_VARIANTS[] = {{"tiles", FRONTIER_TILES, solve, prepare, .solves = true}, {0}};
