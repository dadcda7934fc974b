#include "common.h"

#include <stdlib.h>

ob_status tasks_allocate(ob_run *run, tasks_strategy strategy, tasks_memory *memory) {
    const tasks_problem *p = run->problem;
    const size_t nodes = (size_t)p->nodes;
    OB_TRY(ob_scratch(run, nodes * sizeof(tasks_task), (void **)&memory->tasks));
    OB_TRY(ob_scratch(run, nodes * sizeof(tasks_task), (void **)&memory->next));
    if (strategy != TASKS_FLAT)
        return OB_OK;
    tasks_arrays *a = &memory->arrays;
    a->colours = run->buffers[TASKS_COLOURS];
    OB_TRY(ob_scratch(run, nodes * sizeof *a->spans, (void **)&a->spans));
    OB_TRY(ob_scratch(run, p->edge_ends * sizeof *a->neighbours, (void **)&a->neighbours));
    OB_TRY(ob_scratch(run, nodes * sizeof *a->proposals, (void **)&a->proposals));
    return ob_scratch(run, nodes * sizeof *a->listed, (void **)&a->listed);
}

ob_status tasks_allocate_state(ob_run *run, size_t bytes) {
    OB_TRY(ob_host_allocate(bytes, "the solver", &run->state));
    memset(run->state, 0, bytes);
    return OB_OK;
}

void tasks_release(ob_run *run) {
    free(run->state);
}

void tasks_book(ob_run *run, const tasks_solver *s) {
    const tasks_problem *p = run->problem;
    // The least that can do: each node's edges are read once, and again for each task that it runs.
    const double edge_bytes = s->strategy == TASKS_FLAT ? sizeof(uint32_t) : sizeof(tasks_edge);
    run->bytes += (double)p->edge_ends * edge_bytes * (1 + (double)s->run / s->nodes);
    run->items += (double)s->run;
    ob_metric(run, "rounds", s->rules.round);
    if (s->strategy == TASKS_LOCKED)
        ob_metric(run, "refused_tasks", (double)s->refused);
}
