#include "blocks.h"

#include <offbench/host.h>

enum { LINE_PARTICLES = 8 };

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

OB_VECTORISED static void add_block(const deposit_patch *patch, const ob_float2 *positions, int count,
                                    const ob_float2 *next_positions, const ob_float2 *next_velocities) {
    _Alignas(64) uint32_t weights[4 * DEPOSIT_BLOCK];
    _Alignas(64) int cells[DEPOSIT_BLOCK];
    const int left = patch->left, bottom = patch->bottom, stride = patch->stride;
    const ob_float2 low = {(float)left, (float)bottom};
    const ob_float2 high = {(float)(left + patch->width), (float)(bottom + patch->height)};
    for (int i = 0; i < count; i++) {
        const float x = positions[i].x, y = positions[i].y;
        const bool inside = (x >= low.x) & (x < high.x) & (y >= low.y) & (y < high.y);
        const deposit_cloud cloud = deposit_cloud_at((ob_float2){inside ? x : low.x, inside ? y : low.y});
        cells[i] = ((int)cloud.cell.y - bottom) * stride + (int)cloud.cell.x - left;
        weights[4 * i] = inside ? cloud.weights[0] : 0;
        for (int corner = 1; corner < 4; corner++)
            weights[4 * i + corner] = cloud.weights[corner];
    }
    deposit_corners *sums = patch->cells, seen = {0};
    const deposit_corners *added = (const deposit_corners *)weights;
    int i = 0;
    for (; i + LINE_PARTICLES <= count; i += LINE_PARTICLES) {
        __builtin_prefetch(next_positions + i);
        __builtin_prefetch(next_velocities + i);
        OB_UNROLL
        for (int k = 0; k < LINE_PARTICLES; k++)
            seen |= sums[cells[i + k]] += added[i + k];
    }
    for (; i < count; i++)
        seen |= sums[cells[i]] += added[i];
    for (i = 0; nears_overflow(seen) && i < count; i++)
        if (nears_overflow(sums[cells[i]]))
            spill(patch, cells[i]);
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
