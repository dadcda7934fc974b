// What the variants of every backend share on the host.
#ifndef FRONTIER_COMMON_H
#define FRONTIER_COMMON_H

#include "kernel.h"

#include <offbench/launch.h>

#define FRONTIER_PLAIN "sweep every voxel until nothing changes"
#define FRONTIER_MASK "a byte mask says which voxels a sweep updates"
#define FRONTIER_TILES "active tiles, each relaxed to rest in fast memory, nearest first"

// An unrolled loop over the problem's moves. They go by reach, so that one test of it stands before a group
// of independent loads.
// NOLINTBEGIN(bugprone-macro-parentheses): `number` is declared here
#define FRONTIER_EACH_MOVE(number, f)                                                                        \
    OB_UNROLL                                                                                                \
    for (int reach = 1; reach <= 3; reach++)                                                                 \
        if (reach > (f)->reach)                                                                              \
            break;                                                                                           \
        else                                                                                                 \
            OB_UNROLL                                                                                        \
    for (int number = 0; (number) < FRONTIER_MOVES; (number)++)                                              \
        if (frontier_move_at(number).reach == reach)
// NOLINTEND(bugprone-macro-parentheses)

typedef struct frontier_data {
    const uint16_t *levels, *seeds;
    uint64_t *keys;
    uint16_t *labels;
} frontier_data;

static inline const frontier *frontier_of(const ob_run *run) {
    return (const frontier *)run->problem;
}

static inline frontier_data frontier_data_of(const ob_run *run) {
    const frontier_data data = {
        (const uint16_t *)run->buffers[FRONTIER_LEVELS], (const uint16_t *)run->buffers[FRONTIER_SEEDS],
        (uint64_t *)run->buffers[FRONTIER_KEYS], (uint16_t *)run->buffers[FRONTIER_LABELS]};
    return data;
}

static inline int64_t frontier_voxels_of(const ob_run *run) {
    return frontier_voxels(frontier_of(run));
}

// For variants that keep lists of 32-bit voxel numbers.
static inline ob_status frontier_require_listable(const ob_run *run) {
    return frontier_voxels_of(run) < UINT32_MAX
               ? OB_OK
               : ob_fail(OB_SKIPPED, "its lists hold fewer than 2^32 voxels");
}

// Books a sweep that updated `active` voxels and read `extra_bytes` to find them.
static inline void frontier_swept(ob_run *run, int64_t active, int64_t extra_bytes) {
    ob_metric(run, "active_share", (double)active / (double)frontier_voxels_of(run));
    run->bytes += (double)active * (sizeof(uint16_t) + sizeof(uint64_t)) + (double)extra_bytes;
}

// Books a sweep whose end the host has seen, with its time.
static inline void frontier_swept_now(ob_run *run, int64_t active, int64_t extra_bytes) {
    frontier_swept(run, active, extra_bytes);
    ob_metric_time(run, "sweep_end_s");
}

#endif
