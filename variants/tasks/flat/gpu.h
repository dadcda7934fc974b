// The graph flattened on the GPU, and then a whole solve in one kernel.
#include "team.h"

#include "driver.h"

#include <offbench/launch_gpu.h>

// Both run->state and the kernels' arguments.
typedef struct flat_gpu {
    tasks_memory memory;
    const tasks_node *nodes;
    tasks_board *board;
    uint32_t teams;
} flat_gpu;

static ob_status prepare(ob_run *run) {
    const tasks_problem *p = (const tasks_problem *)run->problem;
    if (run->scenario == OB_EVERY_STEP)
        return ob_fail(OB_SKIPPED, "its whole loop is on the device, so the host has no part in a round");
    OB_TRY(tasks_allocate_state(run, sizeof(flat_gpu)));
    flat_gpu *f = (flat_gpu *)run->state;
    f->nodes = tasks_nodes_in(run->buffers[TASKS_GRAPH]);
    f->teams = (uint32_t)ob_min(run->multiprocessors * TASKS_FLAT_TEAMS_EACH, ob_pieces(p->nodes, 8));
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

OB_TEAM_KERNEL(solve_once, flat_gpu, tasks_team, TASKS_FLAT_TEAM,
               TASKS_FLAT_TEAMS_EACH)(const flat_gpu *f, ob_team team, tasks_team *memory) {
    const tasks_view g = f->memory.arrays;
    tasks_team_solve(&g, memory, f->board, (uint32_t)team.thread, (uint32_t)team.threads);
}

static ob_status solve(ob_run *run, int64_t steps) {
    const flat_gpu *f = (const flat_gpu *)run->state;
    for (int64_t step = 0; step < steps; step++) {
        tasks_board board = {
            tasks_begin((const tasks_problem *)run->problem, TASKS_FLAT, f->memory.tasks, f->memory.next),
            f->teams};
        board.end_ticket = tasks_board_cut(&board);
        OB_TRY(ob_upload(run, f->board, &board, sizeof board));
        OB_TRY(solve_once(run, f->teams, *f));
        OB_TRY(ob_download(run, &board.s, &f->board->s, sizeof board.s));
        run->barriers += board.s.phases; // each is handed over across the teams
        tasks_book(run, &board.s);
    }
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"flat", TASKS_FLAT_SUMMARY, solve, prepare, tasks_release, flatten}, {0}};
