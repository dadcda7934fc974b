#include "cuda_grid.cuh"
#include "sorted.h"

static __global__ void clear_kernel(const __grid_constant__ deposit_sorted s) {
    if (item() < deposit_nodes(&s.data.d))
        deposit_sort_clear(&s, item());
}

static __global__ void count_kernel(const __grid_constant__ deposit_sorted s, int64_t step) {
    if (item() < deposit_slots(&s.data.d, step + 1))
        deposit_sort_count(&s, item(), step);
}

static __global__ void allot_kernel(const __grid_constant__ deposit_sorted s) {
    deposit_sort_allot(&s, item());
}

static __global__ void scatter_kernel(const __grid_constant__ deposit_sorted s, int64_t step) {
    if (item() < deposit_slots(&s.data.d, step + 1))
        deposit_sort_scatter(&s, item());
    if (item() < deposit_nodes(&s.data.d))
        deposit_sort_note_crowd(&s, item());
}

static void move_and_sort(ob_run *run, const deposit_sorted &s, int64_t step) {
    const int64_t cells = deposit_nodes(&s.data.d), slots = deposit_slots(&s.data.d, step + 1);
    launch_births(run, step);
    clear_kernel<<<teams_for(cells), TEAM>>>(s);
    count_kernel<<<teams_for(slots), TEAM>>>(s, step);
    allot_kernel<<<teams_for(ob_pieces(cells, DEPOSIT_CELL_RUN)), TEAM>>>(s);
    scatter_kernel<<<teams_for(ob_max(slots, cells)), TEAM>>>(s, step);
    deposit_stepped(run, 1, 4);
}

static __global__ void thread_gather_kernel(const __grid_constant__ deposit_sorted s, int64_t step) {
    if (item() < deposit_nodes(&s.data.d) && !deposit_is_crowded(&s, item()))
        deposit_yield_gathered(&s, item(), step, deposit_gather(&s, item(), 0, 1));
}

static __global__ void team_gather_kernel(const __grid_constant__ deposit_sorted s, int64_t step) {
    __shared__ uint64_t parts[DEPOSIT_GATHER_TEAM];
    for (uint32_t i = blockIdx.x; i < s.tallies->crowded; i += gridDim.x) {
        parts[threadIdx.x] = deposit_gather(&s, s.crowded[i], threadIdx.x, DEPOSIT_GATHER_TEAM);
        __syncthreads();
        if (threadIdx.x == 0)
            deposit_yield_parts(&s, s.crowded[i], step, parts, DEPOSIT_GATHER_TEAM);
        __syncthreads();
    }
}

// Particles that don't move are sorted once.
static ob_status enter(ob_run *run) {
    const deposit_sorted &s = *static_cast<const deposit_sorted *>(run->state);
    if (s.data.d.move == DEPOSIT_STILL)
        move_and_sort(run, s, 0);
    return ob_cuda_launched();
}

static ob_status gather(ob_run *run, int64_t steps) {
    const deposit_sorted &s = *static_cast<const deposit_sorted *>(run->state);
    for (int64_t step = run->steps_done; step < run->steps_done + steps; step++) {
        if (s.data.d.move == DEPOSIT_MOVING)
            move_and_sort(run, s, step);
        thread_gather_kernel<<<teams_for(deposit_nodes(&s.data.d)), TEAM>>>(s, step);
        team_gather_kernel<<<static_cast<unsigned>(deposit_gather_teams(run)), DEPOSIT_GATHER_TEAM>>>(s,
                                                                                                      step);
    }
    deposit_stepped(run, steps, 2);
    return ob_cuda_launched();
}

const ob_variant OB_VARIANTS[] = {
    {.strategy = "gather",
     .summary = DEPOSIT_GATHER,
     .step = gather,
     .prepare = deposit_sorted_open_gpu,
     .release = deposit_release,
     .enter = enter},
    {},
};
