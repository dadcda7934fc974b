#include "blocks.h"

#include <offbench/host.h>

enum { LINE_PARTICLES = 8, GROUP = 32 };
enum { CACHED_CELLS = 512 << 10 }; // more than these outgrow a core's share of the caches, and are prefetched

// deposit_wrap without its loops, for fewer periods than this. The quotient is then off by one at the most,
// and the remainder is still exact.
#define FEW_PERIODS 0x1p20F

OB_INLINE float wrap_nearby(float x, float period, float inverse) {
    const float rough = fmaf(-floorf(fabsf(x) * inverse), period, fabsf(x));
    const float rest = rough + (rough < 0 ? period : rough >= period ? -period : 0);
    const float wrapped = ((x < 0) & (rest > 0)) ? period - rest : rest;
    return ((x >= 0) & (x <= period)) ? x : wrapped;
}

// In a thin grid, or at speed, many particles cross the boundary, so it is applied without a branch. Where x
// and y can be treated alike, they are one array, which saves sorting them into vectors of their own.
OB_VECTORISED static void move_block(deposit_box box, ob_float2 *restrict positions,
                                     const ob_float2 *restrict velocities, int count) {
    float *places = (float *)positions;
    int crossed = 0, far = 0;
    for (int i = 0; i < 2 * count; i++) {
        const float limit = i & 1 ? box.top : box.right;
        places[i] += ((const float *)velocities)[i];
        crossed |= !((places[i] >= 0) & (places[i] <= limit));
        far |= fabsf(places[i]) > FEW_PERIODS * limit;
    }
    if (crossed && !box.wrap) {
        for (int i = 0; i < count; i++) {
            const ob_float2 at = {positions[i].x, positions[i].y};
            positions[i].x = deposit_inside(box, at) ? at.x : DEPOSIT_GONE;
            positions[i].y = deposit_inside(box, at) ? at.y : DEPOSIT_GONE;
        }
    } else if (far) {
        for (int i = 0; i < count; i++)
            if (positions[i].x != DEPOSIT_GONE)
                positions[i] = deposit_bound(box, positions[i]);
    } else if (crossed) {
        const float across = 1 / box.right, up = 1 / box.top;
        for (int i = 0; i < 2 * count; i++)
            places[i] = wrap_nearby(places[i], i & 1 ? box.top : box.right, i & 1 ? up : across);
    }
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

// Finds each particle's cell, and what it adds there. Those outside the patch add nothing, to its first few
// cells in turn so that they don't wait for each other.
OB_INLINE void find_clouds(const deposit_patch *patch, const ob_float2 *restrict positions, int64_t count,
                           int *restrict cells, uint32_t *restrict weights, bool all_inside) {
    const int left = patch->left, bottom = patch->bottom, stride = patch->stride;
    const int turns = patch->width * patch->height >= 16 ? 15 : 3; // a patch has at least 2×2 cells
    const ob_float2 low = {(float)left, (float)bottom};
    const ob_float2 high = {(float)(left + patch->width), (float)(bottom + patch->height)};
    for (int64_t i = 0; i < count; i++) {
        const float x = positions[i].x, y = positions[i].y;
        const bool inside = all_inside | ((x >= low.x) & (x < high.x) & (y >= low.y) & (y < high.y));
        const deposit_cloud cloud = deposit_cloud_at((ob_float2){inside ? x : low.x, inside ? y : low.y});
        cells[i] = inside ? ((int)cloud.cell.y - bottom) * stride + (int)cloud.cell.x - left : (int)i & turns;
        weights[4 * i] = inside ? cloud.weights[0] : 0;
        for (int corner = 1; corner < 4; corner++)
            weights[4 * i + corner] = cloud.weights[corner];
    }
}

// Into the second-level cache, since the sums need the first.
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
    if (!deposit_sum_block(cell, positions, count, sums))
        return false;
    find_clouds(patch, positions, 1, first, weights, false);
    if (!(weights[0] | weights[1] | weights[2] | weights[3]))
        return true; // they lie outside the patch, or are gone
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
    const bool spread = patch.width * patch.height > CACHED_CELLS;
    int64_t found = 0, added = 0;
    for (; found + GROUP <= count; found += GROUP) {
        if (patch.holds_all)
            find_clouds(&patch, positions + found, GROUP, cells + found, weights + 4 * found, true);
        else
            find_clouds(&patch, positions + found, GROUP, cells + found, weights + 4 * found, false);
        for (int64_t i = found; spread && i < found + GROUP; i++)
            __builtin_prefetch(patch.cells + cells[i], 1);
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
                    weights + 4 * first, false);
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
