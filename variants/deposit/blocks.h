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
    bool holds_all; // no particle is outside it or gone, which saves testing them
} deposit_patch;

// The first flag from `begin` on that is 1, or `count`.
static inline int deposit_next_flag(const uint8_t *flags, int begin, int count) {
    const uint8_t *found = memchr(flags + begin, 1, (size_t)(count - begin));
    return found ? (int)(found - flags) : count;
}

OB_INLINE bool deposit_lies_in(ob_float2 cell, ob_float2 at) {
    return (floorf(at.x) == cell.x) & (floorf(at.y) == cell.y);
}

// Sums the weights of up to DEPOSIT_BLOCK particles, and returns whether they all lie in `cell`.
OB_INLINE bool deposit_sum_block(ob_float2 cell, const ob_float2 *positions, int count, uint32_t *sums) {
    uint32_t first = 0, second = 0, third = 0, fourth = 0, strays = 0;
    for (int i = 0; i < count; i++) {
        const ob_float2 at = {positions[i].x, positions[i].y};
        const deposit_cloud cloud = deposit_cloud_at(at);
        first += cloud.weights[0], second += cloud.weights[1];
        third += cloud.weights[2], fourth += cloud.weights[3];
        strays += !deposit_lies_in(cell, at);
    }
    sums[0] = first, sums[1] = second, sums[2] = third, sums[3] = fourth;
    return strays == 0;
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
