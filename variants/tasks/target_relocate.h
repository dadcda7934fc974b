// Mends the graph's pointers once it has been copied to the device.
#ifndef TASKS_TARGET_RELOCATE_H
#define TASKS_TARGET_RELOCATE_H

#include "driver.h"

// A team for every TASKS_TEAM items, so that the hardware evens out their cost.
static inline int teams_for(size_t items) {
    return (int)ob_pieces((int64_t)items, TASKS_TEAM);
}

static ob_status relocate(ob_run *run) {
    const size_t words = ((const tasks_problem *)run->problem)->arena_words;
    ob_arena *arena = run->buffers[TASKS_GRAPH];
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(arena)
    for (size_t i = 0; i < words; i++)
        ob_arena_relocate_words(arena, i, i + 1);
#pragma omp target device(run->device) is_device_ptr(arena)
    ob_arena_settle(arena);
    return OB_OK;
}

#endif
