// How a range of up to three dimensions is cut into a tile for each team. OpenMP numbers teams along one axis
// only, so a team finds its tile by division, on both backends.
#ifndef OFFBENCH_LAUNCH_RANGE_H
#define OFFBENCH_LAUNCH_RANGE_H

#include <offbench/kernel.h>

// A divisor as a multiplication and a shift (Granlund and Montgomery, 1994). A GPU has no integer division.
typedef struct ob_divisor {
    uint32_t value, factor, shift;
} ob_divisor;

// For a `value` from 1 to 2^31 - 1.
static inline ob_divisor ob_divisor_of(uint32_t value) {
    uint32_t shift = 31;
    while (UINT64_C(1) << (shift - 31) < value)
        shift++;
    const ob_divisor divisor = {value, (uint32_t)(((UINT64_C(1) << shift) + value - 1) / value), shift};
    return divisor;
}

// Exact for a `dividend` below 2^31.
OB_INLINE uint32_t ob_divide(uint32_t dividend, ob_divisor divisor) {
    return (uint32_t)((uint64_t)dividend * divisor.factor >> divisor.shift);
}

typedef struct ob_index3 {
    int64_t x, y, z;
} ob_index3;

typedef struct ob_tiling {
    int64_t nx, ny, nz;
    ob_divisor across, down;         // how many tiles lie along x and y
    uint32_t x_bits, y_bits, z_bits; // a tile's sides are 2 to these powers
    uint32_t run; // or, if this isn't 0, a tile is so many places in a row, across the rows' ends
} ob_tiling;

// Returns the number of tiles, which a launch refuses from 2^31 on. A tile is 64 wide, so that neighbouring
// rows share a multiprocessor's cache, unless the range is too narrow or too flat for that. A range that is
// exactly as wide as a team has a tile for each row.
static inline int64_t ob_tile_range(ob_tiling *t, int64_t nx, int64_t ny, int64_t nz, int threads) {
    if (nx <= 0 || ny <= 0 || nz <= 0)
        return 0;
    t->nx = nx, t->ny = ny, t->nz = nz;
    t->x_bits = t->y_bits = t->z_bits = t->run = 0;
    for (int size = 1; size < threads; size *= 2) {
        const bool wider = 1 << t->x_bits < (nx == threads ? nx : ob_min(nx, 64)),
                   taller = 1 << t->y_bits < ny;
        const bool deeper = 1 << t->z_bits < nz;
        ++*(wider || !(taller || deeper) ? &t->x_bits : taller ? &t->y_bits : &t->z_bits);
    }
    const int64_t across = ob_pieces(nx, 1 << t->x_bits), down = ob_pieces(ny, 1 << t->y_bits);
    const int64_t layers = ob_pieces(nz, 1 << t->z_bits);
    if (across > INT32_MAX / down / layers)
        return INT64_MAX;
    t->across = ob_divisor_of((uint32_t)across);
    t->down = ob_divisor_of((uint32_t)down);
    return across * down * layers;
}

// The same with tiles that follow the places' order, if the places can be numbered in 31 bits. A loop that
// streams over its arrays then uses whole pages of memory at a time, which gains a tenth.
static inline int64_t ob_cut_range(ob_tiling *t, int64_t nx, int64_t ny, int64_t nz, int threads) {
    const int64_t places = ob_tile_range(t, nx, ny, nz, 1);
    if (places > INT32_MAX - threads)
        return ob_tile_range(t, nx, ny, nz, threads);
    t->run = (uint32_t)threads;
    return ob_pieces(places, threads);
}

// It may lie beyond the range.
OB_INLINE ob_index3 ob_tiling_index(const ob_tiling *t, int tile, int lane) {
    if (t->run) {
        const uint32_t place = (uint32_t)tile * t->run + (uint32_t)lane, row = ob_divide(place, t->across),
                       layer = ob_divide(row, t->down);
        const ob_index3 at = {place - row * t->across.value, row - layer * t->down.value, layer};
        return at;
    }
    const uint32_t row = ob_divide((uint32_t)tile, t->across), layer = ob_divide(row, t->down);
    const ob_index3 at = {
        (int64_t)((uint32_t)tile - row * t->across.value) << t->x_bits | (lane & ((1 << t->x_bits) - 1)),
        (int64_t)(row - layer * t->down.value) << t->y_bits | (lane >> t->x_bits & ((1 << t->y_bits) - 1)),
        (int64_t)layer << t->z_bits | lane >> (t->x_bits + t->y_bits),
    };
    return at;
}

#endif
