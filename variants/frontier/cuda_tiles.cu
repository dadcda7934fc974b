// Tiles relaxed to rest in shared memory, nearest first. A round is one launch.
#include "column.h"
#include "cuda_solve.cuh"

enum { TEAMS_EACH = 8 }; // at 64 registers a thread

static __global__ void clear_kernel(const frontier f, void *memory) {
    const frontier_board board = frontier_board_at(&f, memory, 0);
    for (int64_t tile = first_item(); tile < board.tiles; tile += item_stride())
        frontier_clear_tile(&board, static_cast<uint32_t>(tile));
}

static __global__ void wake_seeds_kernel(const frontier f, const frontier_data d, void *memory) {
    const frontier_board board = frontier_board_at(&f, memory, 0);
    for (int64_t i = first_item(); i < frontier_voxels(&f); i += item_stride()) {
        const uint16_t seed = d.seeds[i];
        d.keys[i] = frontier_seed_key(seed);
        if (seed)
            frontier_wake_seed(&f, &board, i);
    }
}

template <int reach>
static __global__ void __launch_bounds__(FRONTIER_LANES, TEAMS_EACH)
    round_kernel(const frontier f, const frontier_data d, void *memory, uint32_t round, uint64_t rise,
                 uint32_t hungry) {
    __shared__ frontier_tile tile;
    const int lane = static_cast<int>(threadIdx.x);
    frontier_board board = frontier_board_at(&f, memory, round);
    if (!frontier_open_round(&board, rise, hungry, first_item() == 0))
        return;
    frontier_survey(&board, static_cast<uint32_t>(first_item()), board.tiles,
                    static_cast<uint32_t>(item_stride()));
    for (;;) {
        if (lane == 0)
            frontier_tile_take(&f, &board, &tile);
        __syncthreads();
        if (!tile.found)
            return;
        for (int column = lane; column < FRONTIER_ROW * FRONTIER_ROW; column += FRONTIER_LANES)
            frontier_tile_load(&f, d.levels, d.keys, &tile, column);
        __syncthreads();
        bool changed = false;
        while (__syncthreads_or(frontier_relax_run(&f, &tile, lane, reach)))
            changed = true;
        for (int job = lane; job < 2 * FRONTIER_FACE; job += FRONTIER_LANES)
            frontier_tile_finish(&f, d.keys, &tile, job, changed, reach);
        __syncthreads();
        if (lane < FRONTIER_MOVES)
            frontier_tile_wake(&board, &tile, lane);
        __syncthreads();
    }
}

static ob_status visit_tiles(ob_run *run) {
    const frontier &f = *frontier_of(run);
    const frontier_data d = frontier_data_of(run);
    const auto kernel = f.reach == 1 ? round_kernel<1> : f.reach == 2 ? round_kernel<2> : round_kernel<3>;
    const int teams = frontier_tile_teams(run, TEAMS_EACH);
    const uint32_t hungry = frontier_hungry(run);
    clear_kernel<<<frontier_teams(run, frontier_tiles(&f)), FRONTIER_TEAM>>>(f, run->state);
    wake_seeds_kernel<<<frontier_teams(run, frontier_voxels(&f)), FRONTIER_TEAM>>>(f, d, run->state);
    frontier_round rounds[FRONTIER_ROUNDS];
    uint32_t round = 0;
    do {
        for (int i = 0; i < FRONTIER_BATCH; i++)
            kernel<<<teams, FRONTIER_LANES>>>(f, d, run->state, round++, frontier_rise(&f), hungry);
        OB_TRY(ob_cuda_launched());
        OB_TRY(fetch(&rounds, run->state));
    } while (frontier_book_batch(run, rounds, round));
    return OB_OK;
}

static ob_status prepare(ob_run *run) {
    return frontier_fits_tiles(run) ? frontier_prepare_board(run, 0) : frontier_prepare_mask(run);
}

static ob_status tiles(ob_run *run, int64_t steps) {
    return frontier_fits_tiles(run) ? frontier_cuda_solve(run, steps, visit_tiles)
                                    : frontier_cuda_mask(run, steps);
}

const ob_variant OB_VARIANTS[] = {
    {.strategy = "tiles", .summary = FRONTIER_TILES, .step = tiles, .prepare = prepare, .solves = true},
    {},
};
