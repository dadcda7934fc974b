// Grouping a stretch of tasks by kind: a counting sort whose two passes a team of threads can share.
#ifndef TASKS_BINS_H
#define TASKS_BINS_H

#include "solver.h"

#include <offbench/atomic.h>

// Turns each kind's count into the place of its first task.
OB_INLINE void tasks_bins_open(uint32_t *bins, uint32_t first) {
    for (int kind = 0; kind < TASKS_KINDS; kind++) {
        const uint32_t count = bins[kind];
        bins[kind] = first;
        first += count;
    }
}

#endif
