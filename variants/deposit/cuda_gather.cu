#include "cuda_grid.cuh"
#include "team_gather.h"

static __global__ void clear_kernel(const __grid_constant__ deposit_sorted s) {
    if (item() < deposit_nodes(&s.data.d))
        deposit_sort_clear(&s, item());
}

static __global__ void count_kernel(const __grid_constant__ deposit_gathering g, int64_t step) {
    if (item() < deposit_slots(&g.sorted.data.d, step + 1))
        deposit_sort_count(&g, item(), step);
}

static __global__ void allot_kernel(const __grid_constant__ deposit_sorted s) {
    deposit_sort_allot(&s, item());
}

static __global__ void scatter_kernel(const __grid_constant__ deposit_gathering g, int64_t step) {
    if (item() < deposit_slots(&g.sorted.data.d, step + 1))
        deposit_sort_scatter(&g, item());
    if (item() < deposit_nodes(&g.sorted.data.d))
        deposit_sort_cut(&g, item());
}

static void move_and_sort(ob_run *run, const deposit_gathering &g, int64_t step) {
    const int64_t cells = deposit_nodes(&g.sorted.data.d), slots = deposit_slots(&g.sorted.data.d, step + 1);
    launch_births(run, step);
    clear_kernel<<<teams_for(cells), TEAM>>>(g.sorted);
    count_kernel<<<teams_for(slots), TEAM>>>(g, step);
    allot_kernel<<<teams_for(ob_pieces(cells, DEPOSIT_CELL_RUN)), TEAM>>>(g.sorted);
    scatter_kernel<<<teams_for(ob_max(slots, cells)), TEAM>>>(g, step);
    deposit_stepped(run, 1, 4);
}

// Unless it is told that eight teams will do, nvcc saves registers by waiting for one load after another.
static __global__ void __launch_bounds__(DEPOSIT_GATHER_TEAM, 1024 / DEPOSIT_GATHER_TEAM)
    pieces_kernel(const __grid_constant__ deposit_gathering g) {
    __shared__ deposit_piece_sums parts[DEPOSIT_GATHER_TEAM];
    for (uint32_t i = blockIdx.x; i < g.sorted.tallies->pieces; i += gridDim.x) {
        deposit_sum_part(&g, i, parts, threadIdx.x, DEPOSIT_GATHER_TEAM);
        __syncthreads();
        deposit_sum_parts(&g, i, parts, threadIdx.x, DEPOSIT_GATHER_TEAM);
        __syncthreads();
    }
}

static __global__ void nodes_kernel(const __grid_constant__ deposit_gathering g, int64_t step) {
    if (item() < deposit_nodes(&g.sorted.data.d))
        deposit_gather_node(&g, item(), step);
}

// Particles that don't move are sorted once.
static ob_status enter(ob_run *run) {
    const deposit_gathering &g = *static_cast<const deposit_gathering *>(run->state);
    if (g.sorted.data.d.move == DEPOSIT_STILL)
        move_and_sort(run, g, 0);
    return ob_cuda_launched();
}

static ob_status gather(ob_run *run, int64_t steps) {
    const deposit_gathering &g = *static_cast<const deposit_gathering *>(run->state);
    for (int64_t step = run->steps_done; step < run->steps_done + steps; step++) {
        if (g.sorted.data.d.move == DEPOSIT_MOVING)
            move_and_sort(run, g, step);
        pieces_kernel<<<static_cast<unsigned>(deposit_gather_teams(run)), DEPOSIT_GATHER_TEAM>>>(g);
        nodes_kernel<<<teams_for(deposit_nodes(&g.sorted.data.d)), TEAM>>>(g, step);
    }
    deposit_stepped(run, steps, 2);
    return ob_cuda_launched();
}

const ob_variant OB_VARIANTS[] = {
    {.strategy = "gather",
     .summary = DEPOSIT_GATHER,
     .step = gather,
     .prepare = deposit_gathering_open,
     .release = deposit_release,
     .enter = enter},
    {},
};
