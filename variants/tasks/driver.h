// The host's side of the GPU variants that work on the pointer structure: a launch for each phase.
#ifndef TASKS_DRIVER_H
#define TASKS_DRIVER_H

#include "common.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { TASKS_TEAM = 256 };

// A kernel's arguments. All its pointers are the device's.
typedef struct tasks_launch {
    tasks_solver s;
    tasks_node *nodes;
    uint16_t *colours;
    tasks_tally *tally;
} tasks_launch;

// Does a.s.phase for all of its items.
typedef ob_status tasks_launcher(ob_run *run, tasks_launch a);

// `recolour` gives the nodes of the applied tasks their new colours, in `every-step`.
ob_status tasks_driver_prepare(ob_run *run, tasks_strategy strategy, tasks_launcher *phase,
                               tasks_launcher *recolour);
ob_status tasks_driver_solve(ob_run *run, int64_t steps);

#ifdef __cplusplus
}
#endif

// plain/gpu.h defines these, in C for omp-target and in C++ for cuda, so each backend's files find their own.
ob_status tasks_launch_phase(ob_run *run, tasks_launch a);
ob_status tasks_launch_recolour(ob_run *run, tasks_launch a);
ob_status tasks_relocate(ob_run *run); // mends the graph's pointers once it has been copied to the device

#endif
