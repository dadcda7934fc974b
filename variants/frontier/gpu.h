// The device memory of the sweeping GPU variants.
#ifndef FRONTIER_GPU_H
#define FRONTIER_GPU_H

#include "sweep.h"

// A launch has at most this many teams for each multiprocessor, and their threads stride over the rest.
enum { FRONTIER_TEAM = 256, FRONTIER_TEAMS_EACH = 64 };

// Threads add their counts to a row of counters, since adds to one would queue up. The counters only grow.
enum { FRONTIER_COUNTERS = 32 };
typedef struct frontier_tally {
    uint64_t counters[FRONTIER_COUNTERS];
} frontier_tally;

static inline int64_t frontier_tally_sum(const frontier_tally *tally) {
    uint64_t sum = 0;
    for (int i = 0; i < FRONTIER_COUNTERS; i++)
        sum += tally->counters[i];
    return (int64_t)sum;
}

static inline int frontier_teams(const ob_run *run, int64_t items) {
    return (int)ob_clamp(ob_pieces(items, FRONTIER_TEAM), 1, run->multiprocessors * FRONTIER_TEAMS_EACH);
}

// One allocation, in run->state: the tally, then arrays with an element for each voxel, padded alike.
enum { FRONTIER_TALLY_BYTES = 512, FRONTIER_PADDING = 256 };

static inline int64_t frontier_padded(const ob_run *run) {
    return ob_pieces(frontier_voxels(frontier_of(run)), FRONTIER_PADDING) * FRONTIER_PADDING;
}

static inline ob_status frontier_reserve(ob_run *run, int bytes_each, size_t extra_bytes) {
    const size_t bytes = FRONTIER_TALLY_BYTES + (size_t)(frontier_padded(run) * bytes_each);
    return ob_scratch(run, bytes + extra_bytes, &run->state);
}

// The array that follows those of `bytes_each` for each voxel.
static inline uint8_t *frontier_array(const ob_run *run, int64_t bytes_each) {
    return (uint8_t *)run->state + FRONTIER_TALLY_BYTES + frontier_padded(run) * bytes_each;
}

static inline ob_status frontier_prepare_plain(ob_run *run) {
    return frontier_reserve(run, 0, 0);
}

// Two masks, which take turns. `scan` has its list after them.
enum { FRONTIER_MASK_BYTES = 2, FRONTIER_SCAN_BYTES = 6 };

static inline ob_status frontier_prepare_mask(ob_run *run) {
    return frontier_reserve(run, FRONTIER_MASK_BYTES, 0);
}

static inline uint8_t *frontier_mask(const ob_run *run, int64_t sweep) {
    return frontier_array(run, sweep % 2);
}

static inline uint32_t *frontier_scanned(const ob_run *run) {
    return (uint32_t *)frontier_array(run, FRONTIER_MASK_BYTES);
}

// The stamps, and two lists that take turns.
static inline ob_status frontier_prepare_queue(ob_run *run) {
    OB_TRY(frontier_require_listable(run));
    return frontier_reserve(run, 12, 0);
}

static inline uint32_t *frontier_stamps(const ob_run *run) {
    return (uint32_t *)frontier_array(run, 0);
}

static inline uint32_t *frontier_list(const ob_run *run, int64_t sweep) {
    return (uint32_t *)frontier_array(run, 4 + 4 * (sweep % 2));
}

#endif
