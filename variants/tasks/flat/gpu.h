// The graph flattened on the GPU, and then a whole solve in one kernel.
#include "team.h"

#include "driver.h"

#include <offbench/launch_gpu.h>

typedef struct flat_board {
    tasks_counters counters[TASKS_COUNTERS];
    tasks_solver finished;
    uint32_t flattened; // edge ends that have a place
} flat_board;

// Both run->state and the kernels' arguments.
typedef struct flat_gpu {
    tasks_memory memory;
    const tasks_node *nodes;
    flat_board *board;
    tasks_solver begun;
    int64_t steps;
} flat_gpu;

static ob_status prepare(ob_run *run) {
    if (run->scenario == OB_EVERY_STEP)
        return ob_fail(OB_SKIPPED, "its whole loop is on the device, so the host has no part in a round");
    OB_TRY(tasks_allocate_state(run, sizeof(flat_gpu)));
    flat_gpu *f = (flat_gpu *)run->state;
    f->nodes = tasks_nodes_in(run->buffers[TASKS_GRAPH]);
    OB_TRY(tasks_allocate(run, TASKS_FLAT, &f->memory));
    return ob_scratch(run, sizeof *f->board, (void **)&f->board);
}

OB_RANGE_KERNEL(flatten_nodes, flat_gpu, TASKS_TEAM, 0)(const flat_gpu *f, int64_t i) {
    const uint32_t degree = f->nodes[i].degree;
    const tasks_span span = {ob_atomic_add(&f->board->flattened, degree), degree};
    uint32_t *to = f->memory.arrays.neighbours + span.begin;
    f->memory.arrays.spans[i] = span;
    for (const tasks_edge *edge = f->nodes[i].edges; edge; edge = edge->next)
        *to++ = (uint32_t)(edge->to - f->nodes);
}

static ob_status flatten(ob_run *run) {
    const flat_gpu *f = (const flat_gpu *)run->state;
    OB_TRY(ob_gpu_zero(run, &f->board->flattened, sizeof(uint32_t)));
    OB_TRY(tasks_relocate(run));
    return flatten_nodes(run, ((const tasks_problem *)run->problem)->nodes, *f);
}

OB_RESIDENT_KERNEL(solve_steps, flat_gpu, tasks_team, TASKS_FLAT_TEAM,
                   TASKS_FLAT_TEAMS_EACH)(const flat_gpu *f, ob_team team, tasks_team *memory) {
    const tasks_view g = f->memory.arrays;
    for (int64_t step = 0; step < f->steps; step++) {
        if (step > 0)
            ob_teams_barrier(team);
        tasks_team_solve(&g, &f->begun, memory, f->board->counters, team);
    }
    if (ob_team_first(team) == 0)
        f->board->finished = memory->s;
}

static ob_status solve(ob_run *run, int64_t steps) {
    const tasks_problem *p = (const tasks_problem *)run->problem;
    flat_gpu *f = (flat_gpu *)run->state;
    f->begun = tasks_begin(p, TASKS_FLAT, f->memory.tasks, f->memory.next);
    f->steps = steps;
    OB_TRY(
        solve_steps(run, ob_min(run->multiprocessors * TASKS_FLAT_TEAMS_EACH, ob_pieces(p->nodes, 8)), *f));
    // Every step runs the same tasks, so the last one's counts stand for each.
    tasks_solver finished;
    OB_TRY(ob_gpu_read(run, &finished, &f->board->finished, sizeof finished));
    for (int64_t step = 0; step < steps; step++)
        tasks_book(run, &finished);
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"flat", TASKS_FLAT_SUMMARY, solve, prepare, tasks_release, flatten}, {0}};
