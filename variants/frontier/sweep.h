// One voxel's update, and the ways to tell its neighbours: all that the sweeping strategies do.
//
// A voxel pulls the best offer from its neighbours, so each key has one writer. Keys only fall, and distance
// and label fall together in one word. So a neighbour that is read too early costs a sweep, never the answer.
#ifndef FRONTIER_SWEEP_H
#define FRONTIER_SWEEP_H

#include "common.h"
#include "races.h"

// Lowers a voxel's key to `best` or to what its neighbours offer. Returns the new key, or 0 if it stays.
OB_INLINE uint64_t frontier_pull(const frontier *f, const uint16_t *levels, uint64_t *keys, int64_t voxel,
                                 int faces, uint64_t best) {
    const int level = levels[voxel];
    if (level == FRONTIER_WALL)
        return 0;
    FRONTIER_EACH_MOVE(number, f) {
        const frontier_move move = frontier_move_at(number);
        const int64_t from = frontier_neighbour(f, voxel, faces, move);
        const uint64_t key = FRONTIER_PEEK(&keys[from]) + frontier_weight(f, move, levels[from], level);
        best = key < best ? key : best;
    }
    if (best >= FRONTIER_PEEK(&keys[voxel]))
        return 0;
    FRONTIER_POKE(&keys[voxel], best);
    return best;
}

// The set of moves that would improve a neighbour, now that the voxel has `key`.
OB_INLINE uint32_t frontier_gains(const frontier *f, const uint16_t *levels, const uint64_t *keys,
                                  int64_t voxel, int faces, uint64_t key) {
    const int level = levels[voxel];
    uint32_t moves = 0;
    FRONTIER_EACH_MOVE(number, f) {
        const frontier_move move = frontier_move_at(number);
        const int64_t to = frontier_neighbour(f, voxel, faces, move);
        const int other = levels[to];
        const bool gains = key + frontier_weight(f, move, level, other) < FRONTIER_PEEK(&keys[to]);
        moves |= (uint32_t)(gains & (other != FRONTIER_WALL)) << number;
    }
    return moves;
}

// Updates an active voxel, and returns the moves to the neighbours that the next sweep must update.
// `seeds` is given in the first sweep alone, which starts with every key far and the seeds active.
OB_INLINE uint32_t frontier_update(const frontier *f, const uint16_t *levels, const uint16_t *seeds,
                                   uint64_t *keys, int64_t voxel, int faces) {
    const uint64_t key =
        frontier_pull(f, levels, keys, voxel, faces, seeds ? frontier_seed_key(seeds[voxel]) : FRONTIER_FAR);
    return key ? frontier_gains(f, levels, keys, voxel, faces, key) : 0;
}

OB_INLINE int64_t frontier_first_target(const frontier *f, int64_t voxel, uint32_t moves) {
    return voxel + frontier_offset(f, frontier_move_at(ob_lowest_bit(moves)));
}

// Updates a voxel that `mask` marks. Many threads may mark one neighbour in `next`, but all write 1, and
// nothing reads or clears `next` before the sweep is over.
OB_INLINE void frontier_update_marked(const frontier *f, const uint16_t *levels, const uint16_t *seeds,
                                      uint64_t *keys, uint8_t *mask, uint8_t *next, int64_t voxel,
                                      int faces) {
    mask[voxel] = 0;
    for (uint32_t moves = frontier_update(f, levels, seeds, keys, voxel, faces); moves; moves &= moves - 1)
        FRONTIER_POKE(&next[frontier_first_target(f, voxel, moves)], 1);
}

#endif
