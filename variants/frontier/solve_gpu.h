// How a solve starts and ends on the GPU, and the memory that it uses.
#ifndef FRONTIER_SOLVE_GPU_H
#define FRONTIER_SOLVE_GPU_H

#include "sweep.h"

#include <offbench/launch_gpu.h>

// A launch has at most this many teams for each multiprocessor, and their threads stride over the rest.
enum { FRONTIER_TEAM = 256, FRONTIER_TEAMS_EACH = 64 };
// For the tuned sweeps. Clang would give them about 100 registers a thread, where nvcc needs 48 to 64.
enum { FRONTIER_TEAMS_HELD = OB_UNDER_CLANG(4) };

static inline int frontier_teams(const ob_run *run, int64_t items) {
    return (int)ob_clamp(ob_pieces(items, FRONTIER_TEAM), 1, run->multiprocessors * FRONTIER_TEAMS_EACH);
}

// What every kernel's arguments begin with.
typedef struct frontier_volume {
    frontier f;
    frontier_data d;
} frontier_volume;

static inline frontier_volume frontier_volume_of(const ob_run *run) {
    const frontier_volume v = {*frontier_of(run), frontier_data_of(run)};
    return v;
}

// One allocation, in run->state: counters, then arrays with an element for each voxel, padded alike.
enum { FRONTIER_COUNTER_BYTES = 512, FRONTIER_PADDING = 256 };

static inline int64_t frontier_padded(const ob_run *run) {
    return ob_pieces(frontier_voxels_of(run), FRONTIER_PADDING) * FRONTIER_PADDING;
}

static inline ob_status frontier_reserve(ob_run *run, int bytes_each, size_t extra_bytes) {
    const size_t bytes = FRONTIER_COUNTER_BYTES + (size_t)(frontier_padded(run) * bytes_each);
    return ob_scratch(run, bytes + extra_bytes, &run->state);
}

// The array that follows those of `bytes_each` for each voxel.
static inline uint8_t *frontier_array(const ob_run *run, int64_t bytes_each) {
    return (uint8_t *)run->state + FRONTIER_COUNTER_BYTES + frontier_padded(run) * bytes_each;
}

// Solves `steps` times, each time copying the labels out of the keys. plain/gpu.h defines it, in C for
// omp-target and in C++ for cuda, so each backend's files find their own.
ob_status frontier_solve_on_gpu(ob_run *run, int64_t steps, ob_status (*find_keys)(ob_run *));

#endif
