// The graph flattened on the GPU, and then a whole solve in one kernel.
#include "cuda_relocate.cuh"

OB_INLINE void team_barrier() {
#ifdef __CUDA_ARCH__
    __syncthreads();
#endif
}

#include "team.h"

static __global__ void flatten_kernel(const tasks_node *nodes, uint32_t count, const tasks_arrays arrays,
                                      tasks_board *board) {
    if (const auto i = static_cast<uint32_t>(own_item()); i < count)
        tasks_flatten_node(nodes, i, &arrays, board);
}

static ob_status flatten(ob_run *run) {
    const auto *f = static_cast<const tasks_flat *>(run->state);
    const auto count = static_cast<uint32_t>(static_cast<const tasks_problem *>(run->problem)->nodes);
    OB_TRY(tasks_board_open(run));
    OB_TRY(relocate(run));
    flatten_kernel<<<blocks_for(count), TASKS_TEAM>>>(tasks_nodes_in(run->buffers[TASKS_GRAPH]), count,
                                                      f->memory.arrays, f->board);
    return ob_cuda_launched();
}

static __global__ void __launch_bounds__(TASKS_FLAT_TEAM, TASKS_FLAT_TEAMS_EACH)
    solve_kernel(const tasks_view g, tasks_board *board) {
    __shared__ tasks_team team;
    tasks_team_solve(&g, &team, board, threadIdx.x, TASKS_FLAT_TEAM);
}

static ob_status solve(ob_run *run, int64_t steps) {
    const auto *f = static_cast<const tasks_flat *>(run->state);
    for (int64_t step = 0; step < steps; step++) {
        OB_TRY(tasks_board_open(run));
        solve_kernel<<<f->teams, TASKS_FLAT_TEAM>>>(f->memory.arrays, f->board);
        OB_TRY(ob_cuda_launched());
        OB_TRY(tasks_board_close(run));
    }
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {
    {.strategy = "flat",
     .summary = TASKS_FLAT_SUMMARY,
     .step = solve,
     .prepare = tasks_board_prepare,
     .release = tasks_release,
     .enter = flatten},
    {},
};
