// Which tile a GPU's team visits next. There are no rounds and no lists.
//
// Each tile belongs to one team, which watches its tiles' offers and always takes the lowest. So a woken tile
// waits for no barrier, and the visits are nearly in order whatever the scale of the distances.
#ifndef FRONTIER_OWNERS_H
#define FRONTIER_OWNERS_H

#include "tile.h"

#include <offbench/launch/resident.h>

enum { FRONTIER_LINE = 128, FRONTIER_OFFERS_A_LINE = FRONTIER_LINE / sizeof(uint64_t) };

enum { FRONTIER_FEW = 2, FRONTIER_MANY = 16 }; // offers that a thread reads at a time

// A visit holds this many shares of `unfinished`, enough to leave one with each tile that it wakes.
enum { FRONTIER_SHARES = 32 };

// The start of the allocation. The offers follow.
typedef struct frontier_ledger {
    uint64_t visits;
    uint64_t labels; // every bit that a seed's label has
    // The shares of the visits under way, and one for each woken tile. None ends the solve.
    uint64_t unfinished __attribute__((aligned(FRONTIER_LINE)));
} frontier_ledger;

OB_INLINE size_t frontier_ledger_bytes(uint32_t tiles, int64_t teams) {
    return sizeof(frontier_ledger) + (tiles + (size_t)teams * FRONTIER_OFFERS_A_LINE) * sizeof(uint64_t);
}

// Tiles are dealt to the teams in turn. Each deal starts at another team, or a plane of tiles might fall to a
// few.
typedef struct frontier_owners {
    frontier_ledger *ledger;
    uint32_t teams, slots; // each team has whole cache lines of slots for offers
    uint32_t slot_bits;    // a mask that holds a slot's number
} frontier_owners;

OB_INLINE frontier_owners frontier_owners_of(frontier_ledger *ledger, uint32_t tiles, ob_team team) {
    const uint32_t teams = (uint32_t)team.count, deals = (tiles + teams - 1) / teams;
    frontier_owners o = {
        ledger, teams, (deals + FRONTIER_OFFERS_A_LINE - 1) / FRONTIER_OFFERS_A_LINE * FRONTIER_OFFERS_A_LINE,
        0};
    while (o.slot_bits < o.slots - 1)
        o.slot_bits = 2 * o.slot_bits + 1;
    return o;
}

OB_INLINE uint32_t frontier_first_dealt(frontier_owners o, uint32_t slot) {
    const uint32_t mixed = slot * 0x9E3779B1U;
    return (uint32_t)((uint64_t)((mixed ^ mixed >> 15) * 0x85EBCA6BU) * o.teams >> 32);
}

OB_INLINE uint64_t *frontier_offers_to(frontier_owners o, uint32_t team) {
    return (uint64_t *)(o.ledger + 1) + (size_t)team * o.slots;
}

OB_INLINE uint64_t *frontier_offer_of(frontier_owners o, uint32_t tile) {
    const uint32_t slot = tile / o.teams, team = tile % o.teams + frontier_first_dealt(o, slot);
    return frontier_offers_to(o, team < o.teams ? team : team - o.teams) + slot;
}

OB_INLINE uint32_t frontier_tile_in(frontier_owners o, uint32_t team, uint32_t slot) {
    const uint32_t first = frontier_first_dealt(o, slot);
    return slot * o.teams + (team >= first ? team - first : team + o.teams - first);
}

// Before a solve, with a barrier across the teams after it.
OB_INLINE void frontier_clear_offers(frontier_owners o, ob_team team) {
    for (uint32_t slot = (uint32_t)team.thread; slot < o.slots; slot += (uint32_t)team.threads)
        frontier_offers_to(o, (uint32_t)team.number)[slot] = FRONTIER_NO_OFFER;
    if (ob_team_first(team) == 0)
        o.ledger->unfinished = o.ledger->labels = 0;
}

// After that, for every seed.
OB_INLINE void frontier_wake_seed(frontier_owners o, uint32_t tile) {
    if (ob_atomic_exchange64(frontier_offer_of(o, tile), 0) == FRONTIER_NO_OFFER)
        ob_atomic_accumulate64(&o.ledger->unfinished, 1);
}

// Orders offers nearly as they are ordered, in one word with the slot: the leading bits of a float.
OB_INLINE uint32_t frontier_urgency(frontier_owners o, uint64_t offer, uint32_t slot) {
    const float rounded = (float)offer;
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    return (int64_t)offer < 0 ? UINT32_MAX : (bits << 1 & ~o.slot_bits) | slot;
}

// The least urgency among a team's offers, or UINT32_MAX. A warp calls it, and has `at_once` loads in flight
// on each lane.
OB_INLINE uint32_t frontier_look(frontier_owners o, const uint64_t *offers, uint32_t lane, int at_once) {
    uint32_t least = UINT32_MAX;
    for (uint32_t first = 0; first < o.slots; first += (uint32_t)at_once * OB_WARP) {
        uint32_t slot[FRONTIER_MANY];
        uint64_t offer[FRONTIER_MANY];
        FRONTIER_EACH(i, 0, FRONTIER_MANY, i < at_once) {
            slot[i] = frontier_least(first + (uint32_t)i * OB_WARP + lane, o.slots - 1);
            offer[i] = frontier_watch(&offers[slot[i]]);
        }
        ob_warp_barrier(); // as in frontier_tile_load
        FRONTIER_EACH(i, 0, FRONTIER_MANY, i < at_once)
            least = frontier_least(least, frontier_urgency(o, offer[i], slot[i]));
    }
    OB_WARP_REDUCE(least, frontier_least);
    return least;
}

// The team's first warp waits for a tile and takes it. Returns false once the solve is over.
OB_INLINE bool frontier_take(frontier_owners o, const frontier_shape *s, ob_team team,
                             frontier_visit *visit) {
    enum { LOOKS_A_CHECK = 4 }; // all teams read the one counter
    uint64_t *offers = frontier_offers_to(o, (uint32_t)team.number);
    const uint32_t lane = (uint32_t)team.thread;
    uint32_t urgency;
    for (uint32_t look = 1;; look++) {
        const uint64_t unfinished = look % LOOKS_A_CHECK == 0 ? frontier_watch(&o.ledger->unfinished) : 1;
        urgency = o.slots <= FRONTIER_FEW * OB_WARP ? frontier_look(o, offers, lane, FRONTIER_FEW)
                                                    : frontier_look(o, offers, lane, FRONTIER_MANY);
        if (urgency != UINT32_MAX)
            break;
        if (ob_warp_count(unfinished == 0))
            return false;
        ob_give_way();
    }
    if (lane == 0) {
        const uint32_t slot = urgency & o.slot_bits;
        ob_atomic_accumulate64(&o.ledger->unfinished, FRONTIER_SHARES - 1);
        frontier_locate(s, frontier_tile_in(o, (uint32_t)team.number, slot), visit);
        frontier_accept(s, frontier_collect(&offers[slot], FRONTIER_NO_OFFER), visit);
    }
    return true;
}

// Ends a visit, once for each of its shares. The share goes to the tile with that number, if that wakes it.
OB_INLINE void frontier_pass_on(frontier_owners o, const frontier_shape *s, frontier_window w,
                                frontier_tile *t, uint32_t tile, uint64_t base, int number) {
    uint32_t offer = UINT32_MAX;
    if (number < FRONTIER_MOVES && t->offers[number] != UINT32_MAX) {
        offer = t->offers[number] >> w.label_bits;
        t->offers[number] = UINT32_MAX;
    }
    if (number == FRONTIER_STAY) {
        offer = frontier_least(offer, t->later);
        t->later = UINT32_MAX;
    }
    const bool woke =
        offer != UINT32_MAX && frontier_publish(frontier_offer_of(o, frontier_tile_by(&s->t, tile, number)),
                                                base + offer) == FRONTIER_NO_OFFER;
    const uint64_t spare = ob_warp_count(!woke);
    if (number % OB_WARP == 0)
        ob_atomic_accumulate64(&o.ledger->unfinished, 0 - spare);
}

#endif
