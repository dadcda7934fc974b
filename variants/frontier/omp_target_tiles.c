// Tiles relaxed to rest in team memory, nearest first. A round is one launch.
#include "column.h"
#include "target_solve.h"

enum { TEAMS_EACH = 7 }; // at up to 72 registers a thread; with 64, Clang's code spills

static void start(const ob_run *run) {
    FRONTIER_SPLIT(frontier_of(run));
    const int64_t voxels = nx * ny * nz, tiles = frontier_tiles(frontier_of(run));
    const uint16_t *seeds = run->buffers[FRONTIER_SEEDS];
    uint64_t *keys = run->buffers[FRONTIER_KEYS];
    void *memory = run->state;
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(memory)
    for (int64_t tile = 0; tile < tiles; tile++) {
        const frontier_board board = frontier_board_at(&FRONTIER_JOINED, memory, 0);
        frontier_clear_tile(&board, (uint32_t)tile);
    }
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(seeds, keys, memory)      \
    num_teams(frontier_teams(run, voxels)) thread_limit(FRONTIER_LEAN(FRONTIER_TEAM))
    for (int64_t i = 0; i < voxels; i++) {
        const uint16_t seed = seeds[i];
        keys[i] = frontier_seed_key(seed);
        if (seed) {
            const frontier_board board = frontier_board_at(&FRONTIER_JOINED, memory, 0);
            frontier_wake_seed(&FRONTIER_JOINED, &board, i);
        }
    }
}

// One thread's part of a round. `reach` is inlined as a constant, which keeps a run in registers.
OB_INLINE void visit(const frontier *f, const frontier_board *board, const uint16_t *levels, uint64_t *keys,
                     frontier_tile *tile, int reach) {
    const int thread = omp_get_thread_num(), threads = omp_get_num_threads();
    for (;;) {
        if (thread == 0)
            frontier_tile_take(f, board, tile);
#pragma omp barrier
        if (!tile->found)
            return;
        for (int column = thread; column < FRONTIER_ROW * FRONTIER_ROW; column += threads)
            frontier_tile_load(f, levels, keys, tile, column);
#pragma omp barrier
        // A thread that runs ahead can only raise `changed`, so one barrier a pass is enough.
        int pass = 0;
        do {
            pass++;
            for (int lane = thread; lane < FRONTIER_LANES; lane += threads)
                if (frontier_relax_run(f, tile, lane, reach))
                    FRONTIER_POKE(&tile->changed, pass);
#pragma omp barrier
        } while (FRONTIER_PEEK(&tile->changed) >= pass);
        for (int job = thread; job < 2 * FRONTIER_FACE; job += threads)
            frontier_tile_finish(f, keys, tile, job, pass > 1, reach);
#pragma omp barrier
        for (int number = thread; number < FRONTIER_MOVES; number += threads)
            frontier_tile_wake(board, tile, number);
#pragma omp barrier
    }
}

static void launch_round(const ob_run *run, uint32_t round) {
    FRONTIER_SPLIT(frontier_of(run));
    const uint16_t *levels = run->buffers[FRONTIER_LEVELS];
    uint64_t *keys = run->buffers[FRONTIER_KEYS];
    void *memory = run->state;
    const uint64_t rise = frontier_rise(frontier_of(run));
    const int teams = frontier_tile_teams(run, TEAMS_EACH);
    const uint32_t hungry = frontier_hungry(run);
#pragma omp target teams device(run->device) is_device_ptr(levels, keys, memory) num_teams(teams)            \
    thread_limit(OB_TEAMS_OF(FRONTIER_LANES, TEAMS_EACH *FRONTIER_LANES))
    {
        frontier_tile tile;
#pragma omp allocate(tile) allocator(omp_pteam_mem_alloc)
#pragma omp parallel
        {
            const frontier f = FRONTIER_JOINED;
            const int threads = omp_get_num_threads(),
                      first = omp_get_team_num() * threads + omp_get_thread_num();
            frontier_board board = frontier_board_at(&f, memory, round);
            if (frontier_open_round(&board, rise, hungry, first == 0)) {
                frontier_survey(&board, (uint32_t)first, board.tiles,
                                (uint32_t)(threads * omp_get_num_teams()));
                if (reach == 1)
                    visit(&f, &board, levels, keys, &tile, 1);
                else if (reach == 2)
                    visit(&f, &board, levels, keys, &tile, 2);
                else
                    visit(&f, &board, levels, keys, &tile, 3);
            }
        }
    }
}

static ob_status visit_tiles(ob_run *run) {
    frontier_round rounds[FRONTIER_ROUNDS];
    uint32_t round = 0;
    start(run);
    do {
        for (int i = 0; i < FRONTIER_BATCH; i++)
            launch_round(run, round++);
        OB_TRY(frontier_fetch(run, rounds, run->state, sizeof rounds));
    } while (frontier_book_batch(run, rounds, round));
    return OB_OK;
}

static ob_status prepare(ob_run *run) {
    return frontier_fits_tiles(run) ? frontier_prepare_board(run, 0) : frontier_prepare_mask(run);
}

static ob_status tiles(ob_run *run, int64_t steps) {
    return frontier_fits_tiles(run) ? frontier_target_solve(run, steps, visit_tiles)
                                    : frontier_target_mask(run, steps);
}

const ob_variant OB_VARIANTS[] = {
    {"tiles", FRONTIER_TILES, .step = tiles, .prepare = prepare, .solves = true},
    {0},
};
