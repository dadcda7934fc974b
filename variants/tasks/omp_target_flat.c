// The graph flattened on the device, and then a whole solve in one target region.
#include "target_relocate.h"

#include <omp.h>

OB_INLINE void team_barrier(void) {
#pragma omp barrier
}

#include "team.h"

static ob_status flatten(ob_run *run) {
    const tasks_flat *f = run->state;
    const uint32_t count = (uint32_t)((const tasks_problem *)run->problem)->nodes;
    const tasks_node *nodes = tasks_nodes_in(run->buffers[TASKS_GRAPH]);
    tasks_span *spans = f->memory.arrays.spans;
    uint32_t *neighbours = f->memory.arrays.neighbours;
    tasks_board *board = f->board;
    OB_TRY(tasks_board_open(run));
    OB_TRY(relocate(run));
#pragma omp target teams distribute parallel for device(run->device) num_teams(teams_for(count))             \
    thread_limit(TASKS_TEAM) is_device_ptr(nodes, spans, neighbours, board)
    for (uint32_t i = 0; i < count; i++)
        tasks_flatten_node(nodes, i, &(const tasks_arrays){spans, neighbours}, board);
    return OB_OK;
}

static void launch_solve(const ob_run *run) {
    const tasks_flat *f = run->state;
    const tasks_arrays *a = &f->memory.arrays;
    tasks_span *spans = a->spans;
    uint32_t *neighbours = a->neighbours, *listed = a->listed;
    uint16_t *colours = a->colours, *proposals = a->proposals;
    tasks_board *board = f->board;
    const int teams = (int)f->teams;
#pragma omp target teams device(run->device) num_teams(teams)                                                \
    thread_limit(OB_TEAMS_OF(TASKS_FLAT_TEAM, TASKS_FLAT_TEAMS_EACH *TASKS_FLAT_TEAM))                       \
    is_device_ptr(spans, neighbours, colours, proposals, listed, board)
    {
        tasks_team team;
#pragma omp allocate(team) allocator(omp_pteam_mem_alloc) align(16)
#pragma omp parallel
        {
            const tasks_view g = {spans, neighbours, colours, proposals, listed};
            tasks_team_solve(&g, &team, board, (uint32_t)omp_get_thread_num(),
                             (uint32_t)omp_get_num_threads());
        }
    }
}

static ob_status solve(ob_run *run, int64_t steps) {
    for (int64_t step = 0; step < steps; step++) {
        OB_TRY(tasks_board_open(run));
        launch_solve(run);
        OB_TRY(tasks_board_close(run));
    }
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {
    {"flat", TASKS_FLAT_SUMMARY, .step = solve, .prepare = tasks_board_prepare, .release = tasks_release,
     .enter = flatten},
    {0},
};
