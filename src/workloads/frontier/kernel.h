// The graph of a volume and the keys that are minimised on it, for the CPU and the GPU alike.
#ifndef FRONTIER_KERNEL_H
#define FRONTIER_KERNEL_H

#include <offbench/kernel.h>

// The buffers, each with an element for every voxel. Keys are uint64_t, and the others uint16_t.
enum { FRONTIER_LEVELS, FRONTIER_SEEDS, FRONTIER_KEYS, FRONTIER_LABELS };

enum { FRONTIER_TOP_LEVEL = 4095, FRONTIER_WALL = 0xFFFF, FRONTIER_LABEL_BITS = 16 };

// A key is a distance above a label, so the least key is the nearest seed and, on a tie, the lowest label.
// This one belongs to walls and to what no path has reached: label 0, and room to add a move's cost.
#define FRONTIER_FAR (UINT64_C(1) << 63)

// No seed lies on a wall.
typedef struct frontier {
    int64_t nx, ny, nz;
    int reach;       // the most axes that one move changes: 1, 2 or 3 for 6, 18 or 26 neighbours
    int64_t cost[8]; // of a move between equal levels, by its axes: 1 for x, 2 for y, 4 for z
} frontier;

// Moves are numbered 0 to 26 like the cells of a 3×3×3 cube. 13 stays in place.
enum { FRONTIER_MOVES = 27, FRONTIER_STAY = 13 };

typedef struct frontier_move {
    int dx, dy, dz;
    int axes;  // indexes `cost`
    int reach; // how many those are
} frontier_move;

OB_INLINE frontier_move frontier_move_by(int dx, int dy, int dz) {
    const frontier_move move = {dx, dy, dz, (dx != 0) + 2 * (dy != 0) + 4 * (dz != 0),
                                (dx != 0) + (dy != 0) + (dz != 0)};
    return move;
}

OB_INLINE frontier_move frontier_move_at(int number) {
    return frontier_move_by(number % 3 - 1, number / 3 % 3 - 1, number / 9 - 1);
}

OB_INLINE int64_t frontier_voxels(const frontier *f) {
    return f->nx * f->ny * f->nz;
}

OB_INLINE int64_t frontier_offset(const frontier *f, frontier_move move) {
    return (move.dz * f->ny + move.dy) * f->nx + move.dx;
}

// The faces of the volume that a voxel lies on, as a set.
OB_INLINE int frontier_faces(const frontier *f, int64_t x, int64_t y, int64_t z) {
    return (x == 0) + 2 * (x == f->nx - 1) + 4 * (y == 0) + 8 * (y == f->ny - 1) + 16 * (z == 0) +
           32 * (z == f->nz - 1);
}

// 32-bit division is several times as fast, on a CPU too.
OB_INLINE int frontier_faces_at(const frontier *f, int64_t voxel) {
    if (frontier_voxels(f) > UINT32_MAX)
        return frontier_faces(f, voxel % f->nx, voxel / f->nx % f->ny, voxel / f->nx / f->ny);
    const uint32_t nx = (uint32_t)f->nx, ny = (uint32_t)f->ny, row = (uint32_t)voxel / nx;
    return frontier_faces(f, (uint32_t)voxel % nx, row % ny, row / ny);
}

// Where a move from a voxel on `faces` ends. One that would leave the volume stays, which improves nothing.
OB_INLINE int64_t frontier_neighbour(const frontier *f, int64_t voxel, int faces, frontier_move move) {
    const int crossed = (move.dx < 0) + 2 * (move.dx > 0) + 4 * (move.dy < 0) + 8 * (move.dy > 0) +
                        16 * (move.dz < 0) + 32 * (move.dz > 0);
    return faces & crossed ? voxel : voxel + frontier_offset(f, move);
}

// What a move between two levels adds to a key.
OB_INLINE uint64_t frontier_weight(const frontier *f, frontier_move move, int from, int to) {
    return (uint64_t)(f->cost[move.axes] + (from > to ? from - to : to - from)) << FRONTIER_LABEL_BITS;
}

// The most that any move adds to a distance.
OB_INLINE int64_t frontier_dearest(const frontier *f) {
    int64_t most = 0;
    OB_UNROLL
    for (int axes = 1; axes < 8; axes++)
        most = ob_max(most, f->cost[axes]);
    return most + FRONTIER_TOP_LEVEL;
}

OB_INLINE uint64_t frontier_seed_key(uint16_t seed) {
    return seed ? seed : FRONTIER_FAR;
}

#endif
