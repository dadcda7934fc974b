// Tiles on the CPU: a thread takes a few of the round's list at a time, and relaxes each in its first cache.
#include "board.h"
#include "rows.h"
#include "solve.h"

// A maze or a thin volume has many rounds with little in each, so the survey passes over groups of tiles
// where none waits. Each group has the last round that must look at it.
enum { GROUP = 128, MOST_TAKEN = 16, THIN_RISES = 16 };

static ob_status prepare(ob_run *run) {
    if (!frontier_fits_tiles(run))
        return frontier_prepare_mask_on_threads(run);
    const frontier_tiling t = frontier_cut(frontier_of(run));
    OB_TRY(frontier_require_countable(&t));
    const uint32_t tiles = frontier_tiles(&t);
    return frontier_prepare_board(run, tiles, (size_t)ob_pieces(tiles, GROUP) * sizeof(uint32_t));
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
            frontier_survey(&board, first, frontier_least(first + GROUP, board.tiles)))
            survey_again(&board, first);
}

static void pass_on_offers(const frontier_tiling *t, const frontier_board *board,
                           const frontier_visit *visit) {
    for (int number = 0; number < FRONTIER_MOVES; number++) {
        if (visit->offers[number] == FRONTIER_NO_OFFER)
            continue;
        const uint32_t tile = frontier_tile_by(t, visit->tile, number);
        frontier_wake(board, tile, visit->offers[number]);
        survey_again(board, tile);
    }
}

// A thread takes fewer tiles at a time as the list runs out. Neighbours on the list are often neighbours in
// memory, and it knows which to fetch next.
static void visit_listed(const ob_thread *self, const frontier_tiling *t, const frontier_board *board,
                         frontier_workspace *w) {
    const frontier_data d = frontier_data_of(self->run);
    const uint32_t listed = board->now->listed;
    for (uint32_t taken; (taken = FRONTIER_PEEK(&board->now->taken)) < listed;) {
        const uint32_t count =
            (uint32_t)ob_clamp((listed - taken) / (2 * (int64_t)self->count), 1, MOST_TAKEN);
        const uint32_t first = ob_atomic_add(&board->now->taken, count);
        const uint32_t end = frontier_least(first + count, listed);
        for (uint32_t place = first; place < end; place++) {
            frontier_visit visit = {board->list[place], board->list[frontier_least(place + 1, end - 1)]};
            visit.offer = frontier_collect(&board->offers[visit.tile], FRONTIER_NO_OFFER);
            if (visit.offer == FRONTIER_NO_OFFER)
                continue;
            frontier_visit_rows(t, &d, w, &visit);
            pass_on_offers(t, board, &visit);
        }
    }
}

static void wake_seeds(const ob_run *run, const frontier_tiling *t, const frontier_board *board,
                       ob_range voxels) {
    enum { PIECE = 1024 };
    const uint16_t *seeds = run->buffers[FRONTIER_SEEDS];
    for (size_t first = voxels.begin; first < voxels.end; first += PIECE) {
        const ob_range piece = {first, voxels.end - first < PIECE ? voxels.end : first + PIECE};
        if (!frontier_seed_keys(run, piece))
            continue;
        for (size_t i = piece.begin; i < piece.end; i++)
            if (seeds[i])
                FRONTIER_POKE(&board->offers[frontier_tile_holding(t, (int64_t)i)], 0);
    }
}

static void visit_tiles(ob_thread *self) {
    ob_run *run = self->run;
    const frontier *f = frontier_of(run);
    const frontier_tiling t = frontier_cut(f);
    frontier_board board = frontier_board_of(frontier_tiles(&t), run->state, 0);
    const ob_range mine = ob_own_share(self, board.tiles);
    for (uint32_t tile = (uint32_t)mine.begin; tile < mine.end; tile++) {
        frontier_clear_tile(&board, tile);
        FRONTIER_POKE(group_of(&board, tile), 0);
    }
    ob_barrier(self);
    wake_seeds(run, &t, &board, ob_own_share(self, frontier_voxels(f)));
    frontier_workspace w = {0};
    // In a thin volume few paths compete, so the order matters less than having tiles enough in a round.
    const uint64_t rise = frontier_rise(f) * (uint64_t)ob_max(THIN_RISES / t.length[2], 1);
    ob_barrier(self);
    while (frontier_open_round(&board, rise, (uint32_t)self->count, self->number == 0)) {
        survey(board, self);
        visit_listed(self, &t, &board, &w);
        if (self->number == 0)
            frontier_book_visits(run, &t, board.now->listed);
        ob_barrier(self);
        board = frontier_board_of(frontier_tiles(&t), run->state, board.round + 1);
    }
}

static ob_status solve(ob_run *run, int64_t steps) {
    return frontier_solve_on_threads(run, steps,
                                     frontier_fits_tiles(run) ? visit_tiles : frontier_sweep_mask_on_threads);
}

const ob_variant OB_VARIANTS[] = {{"tiles", FRONTIER_TILES, solve, prepare, .solves = true}, {0}};
