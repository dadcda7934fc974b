// Moves that look no further than the node's own neighbours.
#ifndef TASKS_MOVES_NEAR_H
#define TASKS_MOVES_NEAR_H

#include "turn.h"

// The lowest option.
OB_INLINE uint32_t move_first_fit(const tasks_turn *t) {
    return set_lowest(t->options);
}

// The next option above the node's own colour, going round.
OB_INLINE uint32_t move_next_fit(const tasks_turn *t) {
    return set_lowest(set_prefer(t->options, ~(set_of(t->own) - 1)));
}

// The middle of the longest run of consecutive options.
OB_INLINE uint32_t move_widest_gap(const tasks_turn *t) {
    uint64_t starts = t->options;
    uint32_t length = 1;
    for (; starts & starts >> 1; length++)
        starts &= starts >> 1;
    return set_lowest(starts) + length / 2;
}

// Quadratic probing, as in a hash table, from a slot that the node's number gives.
OB_INLINE uint32_t move_hash_probe(const tasks_view *g, const tasks_turn *t) {
    const uint32_t size = set_size(t->palette);
    uint32_t slot = number_of(g, t->node) % size;
    for (uint32_t probe = 1; probe <= 4 + 2 * t->reach; probe++) {
        if (set_has(t->options, slot))
            return slot;
        slot = (slot + probe) % size;
    }
    return set_lowest(t->options);
}

// A lottery in which each option has half the tickets of the one below.
OB_INLINE uint32_t move_roulette(tasks_turn *t) {
    const uint32_t entrants = (uint32_t)ob_min(set_size(t->options), 4 + t->reach);
    uint32_t ticket = random_below(t, (1U << entrants) - 1);
    uint64_t left = t->options;
    for (uint32_t held = 1U << (entrants - 1); ticket >= held; held /= 2) {
        ticket -= held;
        left = set_rest(left);
    }
    return set_lowest(left);
}

// Random options, of which a higher one is accepted less often as the temperature falls. Once cold, a node
// that has no free colour stays as it is half the time.
OB_INLINE uint32_t move_anneal(tasks_turn *t) {
    const uint32_t size = set_size(t->options);
    uint32_t held = set_member(t->options, size - 1);
    for (uint32_t heat = 64U << t->reach; heat > 0; heat /= 2) {
        const uint32_t offer = set_member(t->options, random_below(t, size));
        if (offer < held || random_below(t, 512) * (offer - held) < heat)
            held = offer;
    }
    return t->vacant || random_below(t, 2) ? held : (uint32_t)TASKS_NONE;
}

// The option whose holder has fewest neighbours to be in conflict with.
OB_INLINE uint32_t move_least_conflict(const tasks_view *g, const tasks_turn *t) {
    uint32_t best = set_lowest(t->options), least = UINT32_MAX;
    if (t->vacant)
        return best;
    TASKS_EACH_NEIGHBOUR(near, g, t->node, 24 + 8 * t->reach) {
        const tasks_ref u = near.node[0];
        const uint32_t colour = near.colour[0];
        if (set_has(t->options, colour) && degree_of(g, u) < least) {
            least = degree_of(g, u);
            best = colour;
        }
    }
    return best;
}

// The option nearest to the median of the neighbours' colours, which an insertion sort finds.
OB_INLINE uint32_t move_median(const tasks_view *g, const tasks_turn *t) {
    uint8_t sorted[11] = {0};
    uint32_t count = 0;
    TASKS_EACH_NEIGHBOUR(u, g, t->node, 5 + 2 * t->reach) {
        const uint8_t colour = (uint8_t)u.colour[0];
        uint32_t place = count++;
        for (; place > 0 && sorted[place - 1] > colour; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = colour;
    }
    uint64_t near = set_of(sorted[count / 2]);
    while (!(near & t->options))
        near |= near << 1 | near >> 1;
    return set_lowest(near & t->options);
}

#endif
