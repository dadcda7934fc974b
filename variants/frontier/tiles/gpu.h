// Tiles relaxed to rest in team memory, nearest first. A batch of rounds is one resident kernel.
#include "column.h"
#include "mask/sweeps.h"

enum { TEAMS_EACH = 8 }; // at 64 registers a thread

typedef struct tiles_round {
    frontier_volume v;
    void *memory; // the board's
    uint64_t rise;
    uint32_t number, hungry;
} tiles_round;

OB_RANGE_KERNEL(clear_tiles, tiles_round, FRONTIER_TEAM, 0)(const tiles_round *r, int64_t tile) {
    const frontier_board board = frontier_board_at(&r->v.f, r->memory, 0);
    frontier_clear_tile(&board, (uint32_t)tile);
}

OB_TEAM_KERNEL(wake_seeds, tiles_round, char, FRONTIER_TEAM, 0)(const tiles_round *r, ob_team team,
                                                                OB_NO_MEMORY) {
    const frontier_board board = frontier_board_at(&r->v.f, r->memory, 0);
    OB_EACH_ITEM(i, team, frontier_voxels(&r->v.f)) {
        const uint16_t seed = r->v.d.seeds[i];
        r->v.d.keys[i] = frontier_seed_key(seed);
        if (seed)
            frontier_wake_seed(&r->v.f, &board, i);
    }
}

// Whether a pass over the tile lowered any key.
OB_INLINE bool relax_tile(const frontier *f, ob_team team, frontier_tile *tile, int reach) {
    bool fell = false;
    OB_EACH_LANE(lane, team, FRONTIER_LANES)
        fell |= frontier_relax_run(f, tile, lane, reach);
    return ob_team_any(team, fell);
}

// The team takes tiles until none is left. Returns false if the solve is over.
OB_INLINE bool visit_round(const tiles_round *r, uint32_t round, ob_team team, frontier_tile *tile,
                           int reach) {
    const frontier *f = &r->v.f;
    frontier_board board = frontier_board_at(f, r->memory, round);
    if (!frontier_open_round(&board, r->rise, r->hungry, ob_team_first(team) == 0))
        return false;
    frontier_survey(&board, (uint32_t)ob_team_first(team), board.tiles, (uint32_t)ob_team_stride(team));
    for (;;) {
        team.thread = ob_afresh(team.thread);
        if (team.thread == 0)
            frontier_tile_take(f, &board, tile);
        ob_team_barrier();
        if (!tile->found)
            return true;
        OB_EACH_LANE(column, team, FRONTIER_LANES)
            if (column < FRONTIER_ROW * FRONTIER_ROW)
                frontier_tile_load(f, r->v.d.levels, r->v.d.keys, tile, column);
        ob_team_barrier();
        bool changed = false;
        while (relax_tile(f, team, tile, reach))
            changed = true;
        OB_EACH_LANE(job, team, FRONTIER_LANES)
            frontier_tile_finish(f, r->v.d.keys, tile, job, changed, reach);
        ob_team_barrier();
        OB_EACH_LANE(number, team, FRONTIER_LANES)
            if (number < FRONTIER_MOVES)
                frontier_tile_wake(&board, tile, number);
        ob_team_barrier();
    }
}

// Each reach is a kernel's constant, which keeps a run in registers.
#define ROUND_KERNEL(name, reach)                                                                            \
    OB_RESIDENT_KERNEL(name, tiles_round, frontier_tile, FRONTIER_LANES,                                     \
                       TEAMS_EACH)(const tiles_round *r, ob_team team, frontier_tile *tile) {                \
        for (uint32_t i = 0; i < FRONTIER_BATCH && visit_round(r, r->number + i, team, tile, reach); i++)    \
            ob_teams_barrier(team);                                                                          \
    }
ROUND_KERNEL(rounds_of_6, 1)
ROUND_KERNEL(rounds_of_18, 2)
ROUND_KERNEL(rounds_of_26, 3)

static ob_status visit_tiles(ob_run *run) {
    const frontier *f = frontier_of(run);
    const int64_t teams = ob_min(frontier_tiles(f), run->multiprocessors * TEAMS_EACH);
    // A round with fewer than 16 tiles a multiprocessor spends much of its time starting and ending.
    tiles_round r = {frontier_volume_of(run), run->state, frontier_rise(f), 0,
                     16 * (uint32_t)run->multiprocessors};
    frontier_round rounds[FRONTIER_ROUNDS];
    OB_TRY(clear_tiles(run, frontier_tiles(f), r));
    OB_TRY(wake_seeds(run, frontier_teams(run, frontier_voxels(f)), r));
    do {
        OB_TRY((f->reach == 1 ? rounds_of_6 : f->reach == 2 ? rounds_of_18 : rounds_of_26)(run, teams, r));
        r.number += FRONTIER_BATCH;
        OB_TRY(ob_gpu_read(run, rounds, run->state, sizeof rounds));
    } while (frontier_book_batch(run, rounds, r.number));
    return OB_OK;
}

static ob_status prepare(ob_run *run) {
    return frontier_fits_tiles(run) ? frontier_prepare_board(run, (size_t)frontier_tiles(frontier_of(run)), 0)
                                    : frontier_prepare_mask(run);
}

static ob_status solve(ob_run *run, int64_t steps) {
    return frontier_solve_on_gpu(run, steps, frontier_fits_tiles(run) ? visit_tiles : frontier_sweep_mask);
}

const ob_variant OB_VARIANTS[] = {
    {.strategy = "tiles", .summary = FRONTIER_TILES, .step = solve, .prepare = prepare, .solves = true}, {0}};
