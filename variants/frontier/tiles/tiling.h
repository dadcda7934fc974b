// How a volume is cut into tiles, on any backend.
//
// A tile is woken with an offer, the least distance by which a neighbour could improve one of its voxels.
// Tiles with low offers go first, so few are relaxed before their distances are nearly final.
//
// Inside a tile, keys have 32 bits: the label, under a distance from a base that is one move short of the
// offer. A key below that window becomes 0, since its moves were made before. One whose moves may leave the
// window wakes the tile again, for a later window. So the result is exact.
#ifndef FRONTIER_TILING_H
#define FRONTIER_TILING_H

#include "common.h"
#include "races.h"

#define FRONTIER_NO_OFFER UINT64_MAX

enum { FRONTIER_DEAREST_IN_TILE = 3 << 12 };

// Whether a window has room for a move behind the offer, one ahead, and progress between.
// Otherwise `tiles` sweeps with a mask.
static inline bool frontier_fits_tiles(const ob_run *run) {
    return frontier_dearest(frontier_of(run)) < FRONTIER_DEAREST_IN_TILE;
}

// The axes are in an order that suits the tiles. A flat volume lacks axis 2.
typedef struct frontier_tiling {
    int64_t length[3], stride[3]; // in voxels
    int side[3];
    uint32_t count[3]; // of tiles
    uint32_t cost[8];  // as in `frontier`, but by these axes
    int reach;
    uint32_t dearest;
} frontier_tiling;

// `order` has the volume's axis for each of the tiling's, and `side` is by the tiling's.
static inline frontier_tiling frontier_tiling_of(const frontier *f, const int order[3], const int side[3]) {
    const int64_t length[3] = {f->nx, f->ny, f->nz}, stride[3] = {1, f->nx, f->nx * f->ny};
    frontier_tiling t;
    t.reach = f->reach;
    t.dearest = (uint32_t)frontier_dearest(f);
    for (int axis = 0; axis < 3; axis++) {
        t.length[axis] = length[order[axis]];
        t.stride[axis] = stride[order[axis]];
        t.side[axis] = side[axis];
        t.count[axis] = (uint32_t)ob_min(ob_pieces(t.length[axis], side[axis]), UINT32_MAX);
    }
    for (int axes = 0; axes < 8; axes++)
        t.cost[axes] =
            (uint32_t)f->cost[(axes & 1) << order[0] | (axes >> 1 & 1) << order[1] | (axes >> 2) << order[2]];
    return t;
}

static inline ob_status frontier_require_countable(const frontier_tiling *t) {
    return (int64_t)t->count[0] * t->count[1] * t->count[2] <= INT32_MAX
               ? OB_OK
               : ob_fail(OB_SKIPPED, "its lists hold fewer than 2^31 tiles");
}

OB_INLINE uint32_t frontier_tiles(const frontier_tiling *t) {
    return t->count[0] * t->count[1] * t->count[2];
}

OB_INLINE uint32_t frontier_tile_holding(const frontier_tiling *t, int64_t voxel) {
    uint32_t tile = 0;
    OB_UNROLL
    for (int axis = 2; axis >= 0; axis--)
        tile = tile * t->count[axis] + (uint32_t)(voxel / t->stride[axis] % t->length[axis] / t->side[axis]);
    return tile;
}

// One of the 27 tiles round this one, by a move's number.
OB_INLINE uint32_t frontier_tile_by(const frontier_tiling *t, uint32_t tile, int number) {
    const frontier_move move = frontier_move_at(number);
    return tile + ((uint32_t)move.dz * t->count[1] + (uint32_t)move.dy) * t->count[0] + (uint32_t)move.dx;
}

// The distance at which the window for an offer starts.
OB_INLINE uint64_t frontier_base(const frontier_tiling *t, uint64_t offer) {
    return offer > t->dearest ? offer - t->dearest : 0;
}

OB_INLINE uint32_t frontier_least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

// Books `visits` to tiles as one sweep.
static inline void frontier_book_visits(ob_run *run, const frontier_tiling *t, double visits) {
    frontier_swept(run, (int64_t)(visits / frontier_tiles(t) * (double)frontier_voxels_of(run)), 0);
}

#endif
