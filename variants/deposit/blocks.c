#include "blocks.h"

#include <offbench/host.h>

enum { LINE_PARTICLES = 8, GROUP = 32 };

OB_VECTORISED static void move_block(deposit_box box, ob_float2 *restrict positions,
                                     const ob_float2 *restrict velocities, int count) {
    uint8_t crossed[DEPOSIT_BLOCK];
    for (int i = 0; i < count; i++) {
        const ob_float2 at = {positions[i].x + velocities[i].x, positions[i].y + velocities[i].y};
        positions[i].x = at.x;
        positions[i].y = at.y;
        crossed[i] = (uint8_t)(!deposit_inside(box, at) & (at.x != DEPOSIT_GONE));
    }
    for (int i = deposit_next_flag(crossed, 0, count); i < count;
         i = deposit_next_flag(crossed, i + 1, count))
        positions[i] = deposit_bound(box, positions[i]);
}

void deposit_move_block(deposit_box box, ob_float2 *positions, const ob_float2 *velocities, int count) {
    move_block(box, positions, velocities, count);
}

// A block adds less than 2^31, so a sum is safe until its top bit is set.
static bool nears_overflow(deposit_corners sums) {
    return (sums[0] | sums[1] | sums[2] | sums[3]) >> 31;
}

static void spill(const deposit_patch *patch, int cell) {
    for (int corner = 0; corner < 4; corner++)
        ob_atomic_add64(&patch->nodes[cell + corner / 2 * patch->stride + corner % 2],
                        patch->cells[cell][corner]);
    patch->cells[cell] = (deposit_corners){0};
}

// Finds each particle's cell, and what it adds there. Those outside the patch add nothing to its first cell.
OB_INLINE void find_clouds(const deposit_patch *patch, const ob_float2 *restrict positions, int64_t count,
                           int *restrict cells, uint32_t *restrict weights) {
    const int left = patch->left, bottom = patch->bottom, stride = patch->stride;
    const ob_float2 low = {(float)left, (float)bottom};
    const ob_float2 high = {(float)(left + patch->width), (float)(bottom + patch->height)};
    for (int64_t i = 0; i < count; i++) {
        const float x = positions[i].x, y = positions[i].y;
        const bool inside = (x >= low.x) & (x < high.x) & (y >= low.y) & (y < high.y);
        const deposit_cloud cloud = deposit_cloud_at((ob_float2){inside ? x : low.x, inside ? y : low.y});
        cells[i] = ((int)cloud.cell.y - bottom) * stride + (int)cloud.cell.x - left;
        weights[4 * i] = inside ? cloud.weights[0] : 0;
        for (int corner = 1; corner < 4; corner++)
            weights[4 * i + corner] = cloud.weights[corner];
    }
}

// Into the second-level cache, since a first-level miss would hold a buffer that the cells' misses need.
OB_INLINE void fetch_line(const ob_float2 *positions, const ob_float2 *velocities) {
    __builtin_prefetch(positions, 0, 2);
    __builtin_prefetch(velocities, 0, 2);
}

// A load may have to wait until the addresses of all earlier stores are known, so the cells are read first.
OB_INLINE void add_line(deposit_corners *sums, const int *cells, const uint32_t *weights,
                        deposit_corners *seen) {
    deposit_corners *targets[LINE_PARTICLES];
    OB_UNROLL
    for (int i = 0; i < LINE_PARTICLES; i++)
        targets[i] = sums + cells[i];
    OB_UNROLL
    for (int i = 0; i < LINE_PARTICLES; i++)
        *seen |= *targets[i] += ((const deposit_corners *)weights)[i];
}

// In memory, each addition to one cell would wait for the last one's store. So a block whose particles all
// lie in one cell is summed in registers. Returns whether it was.
OB_INLINE bool add_crowd(const deposit_patch *patch, const ob_float2 *positions, int count) {
    const ob_float2 cell = deposit_cloud_at(positions[0]).cell;
    int first[1];
    uint32_t weights[4], sums[4];
    if (!deposit_lies_in(cell, positions[count / 2]) || !deposit_lies_in(cell, positions[count - 1]))
        return false;
    find_clouds(patch, positions, 1, first, weights);
    if (!(weights[0] | weights[1] | weights[2] | weights[3]) ||
        !deposit_sum_block(cell, positions, count, sums))
        return false;
    patch->cells[*first] += (deposit_corners){sums[0], sums[1], sums[2], sums[3]};
    if (nears_overflow(patch->cells[*first]))
        spill(patch, *first);
    return true;
}

// A group's clouds are found while those of an earlier group are added, which keeps the core's arithmetic
// and its stores busy together.
OB_VECTORISED static void add_block(const deposit_patch *shared, const ob_float2 *positions, int count,
                                    const ob_float2 *next_positions, const ob_float2 *next_velocities) {
    const deposit_patch patch = *shared;
    if (add_crowd(shared, positions, count)) {
        for (int i = 0; i < count; i += LINE_PARTICLES) {
            fetch_line(next_positions + i, next_velocities + i);
        }
        return;
    }
    _Alignas(64) uint32_t weights[4 * DEPOSIT_BLOCK];
    _Alignas(64) int cells[DEPOSIT_BLOCK];
    deposit_corners seen = {0};
    int64_t found = 0, added = 0;
    for (; found + GROUP <= count; found += GROUP) {
        find_clouds(&patch, positions + found, GROUP, cells + found, weights + 4 * found);
        for (; added + GROUP < found; added += LINE_PARTICLES) {
            fetch_line(next_positions + added, next_velocities + added);
            add_line(patch.cells, cells + added, weights + 4 * added, &seen);
        }
    }
    if (found < count) {
        // One more whole group is quicker than the rest one by one. Where it can, it overlaps the last.
        ob_float2 padded[GROUP] = {0};
        if (found == 0)
            memcpy(padded, positions, (size_t)count * sizeof *padded);
        const int64_t first = ob_max(count - GROUP, 0);
        find_clouds(&patch, found == 0 ? padded : positions + first, GROUP, cells + first,
                    weights + 4 * first);
    }
    for (; added + LINE_PARTICLES <= count; added += LINE_PARTICLES) {
        fetch_line(next_positions + added, next_velocities + added);
        add_line(patch.cells, cells + added, weights + 4 * added, &seen);
    }
    for (; added < count; added++)
        seen |= patch.cells[cells[added]] += ((const deposit_corners *)weights)[added];
    for (int i = 0; nears_overflow(seen) && i < count; i++)
        if (nears_overflow(patch.cells[cells[i]]))
            spill(shared, cells[i]);
}

void deposit_add_block(const deposit_patch *patch, const ob_float2 *positions, int count,
                       const ob_float2 *next_positions, const ob_float2 *next_velocities) {
    add_block(patch, positions, count, next_positions, next_velocities);
}

OB_VECTORISED static void add_corners(uint64_t *restrict nodes, const uint32_t *above, const uint32_t *below,
                                      int count) {
    for (int64_t i = 0; i < count; i++)
        nodes[i] += (uint64_t)above[4 * i] + above[4 * i - 3] + below[4 * i + 2] + below[4 * i - 1];
}

void deposit_add_corners(uint64_t *nodes, const deposit_corners *cells, int stride, int count) {
    add_corners(nodes, (const uint32_t *)cells, (const uint32_t *)(cells - stride), count);
}
