// What every backend says and counts alike.
#ifndef TASKS_COMMON_H
#define TASKS_COMMON_H

#include "arrays.h"
#include "solver.h"

#include <offbench/launch.h>

#define TASKS_PLAIN_SUMMARY "tasks in generated order over the pointers, one switch"
#define TASKS_BINNED_SUMMARY "tasks grouped by kind before they run"
#define TASKS_FLAT_SUMMARY "index arrays instead of pointers, and heavy nodes shared among threads"
#define TASKS_LOCKED_SUMMARY "tasks write to the graph themselves under try-locks"

#ifdef __cplusplus
extern "C" {
#endif

// A variant's memory besides the buffers, on its backend's side.
typedef struct tasks_memory {
    tasks_task *tasks, *next;
    tasks_arrays arrays; // for `flat`; its colours are the output buffer itself
} tasks_memory;

ob_status tasks_allocate(ob_run *run, tasks_strategy strategy, tasks_memory *memory);

// Zeroed host memory as run->state, which tasks_release frees.
ob_status tasks_allocate_state(ob_run *run, size_t bytes);
void tasks_release(ob_run *run);

// Books a finished solve. Its rounds become a metric, with a value for each step.
void tasks_book(ob_run *run, const tasks_solver *s);

#ifdef __cplusplus
}
#endif
#endif
