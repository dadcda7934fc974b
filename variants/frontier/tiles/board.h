// Which tiles the CPU's threads visit, and when.
//
// Rounds visit the tiles whose offer is under a rising limit. A round also draws up the next one's list, and
// so needs one barrier.
#ifndef FRONTIER_BOARD_H
#define FRONTIER_BOARD_H

#include "tiling.h"

// A ring, with room for the running round, the next, and the one after, which is being cleared.
enum { FRONTIER_ROUNDS = 4 };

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
    uint32_t tiles, round;
    uint64_t limit; // the next round's
} frontier_board;

// `extra_bytes` follow the lists.
static inline ob_status frontier_prepare_board(ob_run *run, size_t tiles, size_t extra_bytes) {
    const size_t each = sizeof(uint64_t) + 3 * sizeof(uint32_t);
    return ob_scratch(run, FRONTIER_ROUNDS * sizeof(frontier_round) + tiles * each + extra_bytes,
                      &run->state);
}

OB_INLINE frontier_board frontier_board_of(uint32_t tiles, void *memory, uint32_t round) {
    frontier_board b;
    b.tiles = tiles;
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
        frontier_publish(&b->next->lowest, offer);
}

OB_INLINE void frontier_enlist(const frontier_board *b, uint32_t tile) {
    if (ob_atomic_exchange(&b->stamps[tile], b->round + 1) != b->round + 1)
        b->next_list[ob_atomic_add(&b->next->listed, 1)] = tile;
}

// Lists the waiting tiles that the limit has now passed, from `first` to `end`.
// Returns whether any was waiting.
OB_INLINE bool frontier_survey(const frontier_board *b, uint32_t first, uint32_t end) {
    uint64_t lowest = FRONTIER_NO_OFFER;
    for (uint32_t tile = first; tile < end; tile++) {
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

#endif
