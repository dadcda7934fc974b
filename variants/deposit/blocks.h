// The CPU's inner loops, on blocks of particles that stay in the first-level cache.
#ifndef DEPOSIT_BLOCKS_H
#define DEPOSIT_BLOCKS_H

#include "common.h"

#include <string.h>

enum { DEPOSIT_BLOCK = 256 };

// A cell's sums for its four corners, so that a particle costs one vector addition in one cache line.
typedef uint32_t deposit_corners __attribute__((vector_size(16), may_alias));

// One thread's sums for a rectangle of cells. A sum that nears overflow is moved to `nodes`, atomically. The
// rows of both arrays are `stride` apart.
typedef struct deposit_patch {
    deposit_corners *cells;
    uint64_t *nodes;
    int left, bottom, width, height, stride;
} deposit_patch;

// The first flag from `begin` on that is 1, or `count`.
static inline int deposit_next_flag(const uint8_t *flags, int begin, int count) {
    const uint8_t *found = memchr(flags + begin, 1, (size_t)(count - begin));
    return found ? (int)(found - flags) : count;
}

// Moves up to DEPOSIT_BLOCK particles, and applies the boundary.
void deposit_move_block(deposit_box box, ob_float2 *positions, const ob_float2 *velocities, int count);

// Adds those of up to DEPOSIT_BLOCK particles that lie in the patch. Meanwhile it prefetches a block at each
// of the two addresses, since the hardware's prefetcher rests while no new line is touched.
void deposit_add_block(const deposit_patch *patch, const ob_float2 *positions, int count,
                       const ob_float2 *next_positions, const ob_float2 *next_velocities);

// Adds to each of `count` nodes the corners that meet there. It reads from `stride` + 1 cells before `cells`.
void deposit_add_corners(uint64_t *nodes, const deposit_corners *cells, int stride, int count);

#endif
