// The kernels round the four phases that the including file launches. Other strategies use them too.
#include "view_linked.h"

#include "driver.h"
#include "kernel.h"

#include <offbench/launch_gpu.h>

// For TASKS_DETECT, TASKS_RUN, TASKS_APPLY and TASKS_GENERATE, with a thread for each item.
static ob_status launch_items(ob_run *run, tasks_launch a);

// `phase` should be a constant.
OB_INLINE void do_item(const tasks_launch *a, tasks_phase phase, uint32_t i) {
    const tasks_view g = {a->nodes, false};
    tasks_list list = {a->s.next, &a->tally->listed};
    tasks_do(&g, &a->s.rules, phase, a->s.tasks, i, &list);
}

OB_RANGE_KERNEL(start_nodes, tasks_launch, TASKS_TEAM, 0)(const tasks_launch *a, int64_t i) {
    const tasks_view g = {a->nodes, false};
    tasks_start(&g, &a->s.rules, (uint32_t)i);
}

OB_RANGE_KERNEL(finish_nodes, tasks_launch, TASKS_TEAM, 0)(const tasks_launch *a, int64_t i) {
    a->colours[i] = (uint16_t)a->nodes[i].colour;
}

ob_status tasks_launch_phase(ob_run *run, tasks_launch a) {
    if (a.s.phase == TASKS_START)
        return start_nodes(run, a.s.items, a);
    return a.s.phase == TASKS_FINISH ? finish_nodes(run, a.s.items, a) : launch_items(run, a);
}

OB_RANGE_KERNEL(recolour_nodes, tasks_launch, TASKS_TEAM, 0)(const tasks_launch *a, int64_t i) {
    const tasks_task task = a->s.tasks[i];
    if (task.colour != TASKS_NONE)
        a->nodes[task.node].colour = task.colour;
}

ob_status tasks_launch_recolour(ob_run *run, tasks_launch a) {
    return recolour_nodes(run, a.s.items, a);
}

typedef ob_arena *arena_pointer;

OB_RANGE_KERNEL(relocate_words, arena_pointer, TASKS_TEAM, 0)(const arena_pointer *arena, int64_t i) {
    ob_arena_relocate_words(*arena, (size_t)i, (size_t)i + 1);
}
OB_RANGE_KERNEL(settle_arena, arena_pointer, 32, 0)(const arena_pointer *arena, int64_t only) {
    (void)only;
    ob_arena_settle(*arena);
}

ob_status tasks_relocate(ob_run *run) {
    ob_arena *arena = (ob_arena *)run->buffers[TASKS_GRAPH];
    OB_TRY(relocate_words(run, (int64_t)((const tasks_problem *)run->problem)->arena_words, arena));
    return settle_arena(run, 1, arena);
}

static ob_status prepare(ob_run *run) {
    return tasks_driver_prepare(run, TASKS_PLAIN, tasks_launch_phase, tasks_launch_recolour);
}

const ob_variant OB_VARIANTS[] = {{.strategy = "plain",
                                   .summary = TASKS_PLAIN_SUMMARY,
                                   .step = tasks_driver_solve,
                                   .prepare = prepare,
                                   .release = tasks_release,
                                   .enter = tasks_relocate,
                                   .uses_pool = true},
                                  {0}};
