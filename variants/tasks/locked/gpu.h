#include "locks.h"

#include "driver.h"

#include <offbench/launch_gpu.h>

OB_RANGE_KERNEL(run_locked, tasks_launch, TASKS_TEAM, 0)(const tasks_launch *a, int64_t i) {
    if (!tasks_run_locked(a->nodes, &a->s.rules, &a->s.tasks[i]))
        ob_atomic_add(&a->tally->refused, 1);
}

static ob_status launch_phase(ob_run *run, tasks_launch a) {
    return a.s.phase == TASKS_RUN ? run_locked(run, a.s.items, a) : tasks_launch_phase(run, a);
}

static ob_status prepare(ob_run *run) {
    return tasks_driver_prepare(run, TASKS_LOCKED, launch_phase, NULL);
}

const ob_variant OB_VARIANTS[] = {{.strategy = "locked",
                                   .summary = TASKS_LOCKED_SUMMARY,
                                   .step = tasks_driver_solve,
                                   .prepare = prepare,
                                   .release = tasks_release,
                                   .enter = tasks_relocate,
                                   .accuracy = OB_REORDERED,
                                   .unranked = true},
                                  {0}};
