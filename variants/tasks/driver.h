// The host's side of the GPU variants that work on the pointer structure: a launch for each phase.
#ifndef TASKS_DRIVER_H
#define TASKS_DRIVER_H

#include "common.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { TASKS_TEAM = 256 };

typedef struct tasks_kernels {
    // Does s->phase for all of its items. `tally` is on the device, as are the solver's lists.
    ob_status (*phase)(const ob_run *run, const tasks_solver *s, tasks_tally *tally);
    // Gives the nodes of `count` applied tasks their new colours.
    ob_status (*recolour)(const ob_run *run, const tasks_task *tasks, uint32_t count);
} tasks_kernels;

ob_status tasks_driver_prepare(ob_run *run, tasks_strategy strategy, tasks_kernels kernels);
ob_status tasks_driver_solve(ob_run *run, int64_t steps);

#ifdef __cplusplus
}
#endif
#endif
