// Which tiles to visit, and when: the same for every backend.
//
// A tile is woken with an offer, the least distance by which a neighbour could improve one of its voxels.
// Rounds visit the tiles whose offer is under a rising limit, so few are relaxed before their distances are
// nearly final. A round also draws up the next one's list, and so needs one launch or barrier.
#ifndef FRONTIER_BOARD_H
#define FRONTIER_BOARD_H

#include "common.h"
#include "races.h"

enum { FRONTIER_SIDE = 8 };

// A GPU's host looks at the rounds once in a batch, so the last few are kept.
enum { FRONTIER_BATCH = 32, FRONTIER_ROUNDS = 2 * FRONTIER_BATCH };

#define FRONTIER_NO_OFFER UINT64_MAX

typedef struct frontier_round {
    uint64_t limit;  // its list has the tiles that were offered less
    uint64_t lowest; // offer that was waiting when it began; none ends the solve
    uint32_t listed, taken;
    char apart[104]; // from the cache lines of the other rounds
} frontier_round;

// A view of one allocation, for one round.
typedef struct frontier_board {
    frontier_round *rounds, *now, *next;
    uint64_t *offers;
    uint32_t *stamps; // the last round that a tile was listed for
    uint32_t *list, *next_list;
    uint32_t across, down, tiles, round;
    uint64_t limit; // the next round's
} frontier_board;

OB_INLINE uint32_t frontier_tiles_along(int64_t voxels) {
    return (uint32_t)((uint64_t)(voxels + FRONTIER_SIDE - 1) / FRONTIER_SIDE);
}

OB_INLINE int64_t frontier_tiles(const frontier *f) {
    return ob_pieces(f->nx, FRONTIER_SIDE) * ob_pieces(f->ny, FRONTIER_SIDE) *
           ob_pieces(f->nz, FRONTIER_SIDE);
}

// `extra_bytes` follow the lists.
static inline ob_status frontier_prepare_board(ob_run *run, size_t tiles, size_t extra_bytes) {
    if (tiles > INT32_MAX)
        return ob_fail(OB_SKIPPED, "its lists hold fewer than 2^31 tiles");
    const size_t each = sizeof(uint64_t) + 3 * sizeof(uint32_t);
    return ob_scratch(run, FRONTIER_ROUNDS * sizeof(frontier_round) + tiles * each + extra_bytes,
                      &run->state);
}

OB_INLINE frontier_board frontier_board_of(uint32_t across, uint32_t down, uint32_t deep, void *memory,
                                           uint32_t round) {
    frontier_board b;
    b.across = across;
    b.down = down;
    b.tiles = across * down * deep;
    b.round = round;
    b.rounds = (frontier_round *)memory;
    b.now = b.rounds + round % FRONTIER_ROUNDS;
    b.next = b.rounds + (round + 1) % FRONTIER_ROUNDS;
    b.offers = (uint64_t *)(b.rounds + FRONTIER_ROUNDS);
    b.stamps = (uint32_t *)(b.offers + b.tiles);
    b.list = b.stamps + (size_t)b.tiles * (1 + round % 2);
    b.next_list = b.stamps + (size_t)b.tiles * (2 - round % 2);
    b.limit = 0;
    return b;
}

// For a GPU's tiles, which are cubes.
OB_INLINE frontier_board frontier_board_at(const frontier *f, void *memory, uint32_t round) {
    return frontier_board_of(frontier_tiles_along(f->nx), frontier_tiles_along(f->ny),
                             frontier_tiles_along(f->nz), memory, round);
}

OB_INLINE void frontier_reset_round(frontier_round *round, uint64_t lowest) {
    round->limit = 0;
    round->lowest = lowest;
    round->listed = round->taken = 0;
}

// Before a solve, for every tile. The first round's list is empty, and its survey finds the seeds' tiles.
OB_INLINE void frontier_clear_tile(const frontier_board *b, uint32_t tile) {
    b->offers[tile] = FRONTIER_NO_OFFER;
    b->stamps[tile] = UINT32_MAX;
    if (tile == 0) {
        frontier_reset_round(b->now, 0);
        frontier_reset_round(b->next, FRONTIER_NO_OFFER);
    }
}

// After that, for every seed.
OB_INLINE void frontier_wake_seed(const frontier *f, const frontier_board *b, int64_t voxel) {
    const int64_t x = voxel % f->nx, y = voxel / f->nx % f->ny, z = voxel / f->nx / f->ny;
    FRONTIER_POKE(
        &b->offers[(z / FRONTIER_SIDE * b->down + y / FRONTIER_SIDE) * b->across + x / FRONTIER_SIDE], 0);
}

// One of the 27 tiles round this one, by a move's number.
OB_INLINE uint32_t frontier_tile_by(const frontier_board *b, uint32_t tile, int number) {
    const frontier_move move = frontier_move_at(number);
    return (uint32_t)(tile + ((int64_t)move.dz * b->down + move.dy) * b->across + move.dx);
}

// How far the limit rises in a round: about half of the way across a noisy tile.
OB_INLINE uint64_t frontier_rise(const frontier *f) {
    return 55 + 2 * (uint64_t)f->cost[0];
}

// Every thread starts a round with this, one of them as the `leader`. False once the solve is over.
// A list too short to occupy the machine, `hungry`, lets the limit run further ahead.
OB_INLINE bool frontier_open_round(frontier_board *b, uint64_t rise, uint32_t hungry, bool leader) {
    const uint64_t lowest = b->now->lowest, limit = b->now->limit;
    b->limit = (lowest > limit ? lowest : limit) + rise;
    if (b->now->listed < hungry && b->limit < lowest + 8 * rise)
        b->limit += 2 * rise;
    if (leader) {
        b->next->limit = b->limit;
        frontier_reset_round(&b->rounds[(b->round + 2) % FRONTIER_ROUNDS], FRONTIER_NO_OFFER);
    }
    return lowest != FRONTIER_NO_OFFER;
}

OB_INLINE void frontier_note_offer(const frontier_board *b, uint64_t offer) {
    if (offer < FRONTIER_PEEK(&b->next->lowest))
        frontier_lower(&b->next->lowest, offer);
}

OB_INLINE void frontier_enlist(const frontier_board *b, uint32_t tile) {
    if (ob_atomic_exchange(&b->stamps[tile], b->round + 1) != b->round + 1)
        b->next_list[ob_atomic_add(&b->next->listed, 1)] = tile;
}

// Lists the waiting tiles that the limit has now passed, among every `stride`th from `first` to `end`.
// Returns whether any was waiting.
OB_INLINE bool frontier_survey(const frontier_board *b, uint32_t first, uint32_t end, uint32_t stride) {
    uint64_t lowest = FRONTIER_NO_OFFER;
    for (uint32_t tile = first; tile < end; tile += stride) {
        const uint64_t offer = FRONTIER_PEEK(&b->offers[tile]);
        if (offer == FRONTIER_NO_OFFER || FRONTIER_PEEK(&b->stamps[tile]) == b->round)
            continue;
        lowest = offer < lowest ? offer : lowest;
        if (offer < b->limit)
            frontier_enlist(b, tile);
    }
    frontier_note_offer(b, lowest);
    return lowest != FRONTIER_NO_OFFER;
}

// After the keys behind the offer are stored.
OB_INLINE void frontier_wake(const frontier_board *b, uint32_t tile, uint64_t offer) {
    frontier_publish(&b->offers[tile], offer);
    if (offer < b->limit)
        frontier_enlist(b, tile);
    frontier_note_offer(b, offer);
}

// Takes the next tile of this round's list and its offer, or returns FRONTIER_NO_OFFER when none is left.
// A tile that was woken just before its last visit is listed with no offer, and is passed over.
OB_INLINE uint64_t frontier_take(const frontier_board *b, uint32_t *tile) {
    const uint32_t listed = b->now->listed;
    while (FRONTIER_PEEK(&b->now->taken) < listed) {
        const uint32_t place = ob_atomic_add(&b->now->taken, 1);
        if (place >= listed)
            break;
        *tile = b->list[place];
        const uint64_t offer = frontier_collect(&b->offers[*tile], FRONTIER_NO_OFFER);
        if (offer != FRONTIER_NO_OFFER)
            return offer;
    }
    return FRONTIER_NO_OFFER;
}

static inline void frontier_book_round(ob_run *run, const frontier_round *round, int64_t tiles) {
    const int64_t voxels = frontier_voxels_of(run);
    frontier_swept(run, (int64_t)((double)round->listed / (double)tiles * (double)voxels), 0);
}

// Books the batch that ended before round `end`, from a copy of the rounds. False once the solve is over.
static inline bool frontier_book_batch(ob_run *run, const frontier_round *rounds, uint32_t end) {
    for (uint32_t round = end - FRONTIER_BATCH; round != end; round++) {
        if (rounds[round % FRONTIER_ROUNDS].lowest == FRONTIER_NO_OFFER)
            return false;
        frontier_book_round(run, &rounds[round % FRONTIER_ROUNDS], frontier_tiles(frontier_of(run)));
    }
    return rounds[end % FRONTIER_ROUNDS].lowest != FRONTIER_NO_OFFER;
}

#endif
