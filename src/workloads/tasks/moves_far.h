// Moves that travel: walks, chains and searches, each with a cap on its length.
#ifndef TASKS_MOVES_FAR_H
#define TASKS_MOVES_FAR_H

#include "turn.h"

// The first option that a random walk meets after an even number of steps.
OB_INLINE uint32_t move_random_walk(const tasks_view *g, tasks_turn *t) {
    tasks_ref at = t->node;
    for (uint32_t step = 1; step <= 6 + 2 * t->reach; step++) {
        at = random_neighbour(g, t, at);
        const uint32_t colour = colour_of(g, at);
        if (step % 2 == 0 && set_has(t->options, colour))
            return colour;
    }
    return set_lowest(t->options);
}

// Of up to 3 options, the one whose Kempe chain with the node's own colour is shortest.
OB_INLINE uint32_t move_kempe(const tasks_view *g, const tasks_turn *t) {
    tasks_ref chain[7] = {t->node};
    uint32_t best = set_lowest(t->options), shortest = 4 + t->reach;
    uint64_t left = t->options;
    for (uint32_t tried = 0; left && tried < 3; tried++, left = set_rest(left)) {
        const uint64_t pair = set_of(t->own) | set_of(set_lowest(left));
        uint32_t length = 1;
        for (uint32_t head = 0; head < length && length < shortest; head++)
            TASKS_EACH_NEIGHBOUR(near, g, chain[head], 16) {
                const tasks_ref u = near.node[0];
                bool joins = set_has(pair, near.colour[0]);
                for (uint32_t i = 0; joins && i < length; i++)
                    joins = chain[i] != u;
                if (joins)
                    chain[length++] = u;
                if (length == shortest)
                    break;
            }
        if (length < shortest) {
            shortest = length;
            best = set_lowest(left);
        }
    }
    return best;
}

// Climbs to ever better connected nodes, and copies the highest on the way whose colour is an option.
OB_INLINE uint32_t move_hill_climb(const tasks_view *g, const tasks_turn *t) {
    uint32_t best = set_lowest(t->options);
    tasks_ref at = t->node;
    for (uint32_t step = 0; step < 2 + t->reach; step++) {
        tasks_ref top = at;
        uint32_t height = degree_of(g, at);
        TASKS_EACH_EDGE(e, g, at, 6)
            if (degree_of(g, edge_target(g, e.at)) > height) {
                top = edge_target(g, e.at);
                height = degree_of(g, top);
            }
        if (top == at)
            break;
        at = top;
        const uint32_t colour = colour_of(g, at);
        if (set_has(t->options, colour))
            best = colour;
    }
    return best;
}

// Depth first to 4 hops, for an option at an even depth. The path is a stack of its own.
OB_INLINE uint32_t move_depth_first(const tasks_view *g, const tasks_turn *t) {
    tasks_ref path[4] = {t->node};
    tasks_cursor edge[4] = {edges_part(g, t->node, 0, 1)};
    int top = 0;
    for (uint32_t budget = 12 + 4 * t->reach; budget > 0 && top >= 0; budget--) {
        if (!edge_exists(edge[top])) {
            top--;
            continue;
        }
        const tasks_ref u = edge_target(g, edge[top]);
        edge[top] = edge_after(edge[top]);
        if (top > 0 && u == path[top - 1])
            continue;
        const uint32_t colour = colour_of(g, u);
        if (top % 2 && set_has(t->options, colour))
            return colour;
        if (top < 3) {
            path[++top] = u;
            edge[top] = edges_part(g, u, 0, 1);
        }
    }
    return set_lowest(t->options);
}

// Breadth first, striking out each option as it is met: the one left is the farthest away.
OB_INLINE uint32_t move_breadth_first(const tasks_view *g, const tasks_turn *t) {
    tasks_ref queue[8] = {t->node};
    uint32_t tail = 1;
    uint64_t left = t->options;
    for (uint32_t head = 0; head < tail && set_rest(left); head++)
        TASKS_EACH_NEIGHBOUR(near, g, queue[head], 4) {
            const tasks_ref u = near.node[0];
            left = set_prefer(left, ~set_of(near.colour[0]));
            if (tail < 5 + t->reach && u != t->node)
                queue[tail++] = u;
        }
    return set_lowest(left);
}

// Follows the evictions that an option would set off, and takes the first whose chain ends in a free colour.
OB_INLINE uint32_t move_ejection_chain(const tasks_view *g, const tasks_turn *t) {
    uint64_t left = t->options;
    for (uint32_t tried = 0; left && tried < 2; tried++, left = set_rest(left)) {
        tasks_ref mover = t->node;
        uint32_t wanted = set_lowest(left);
        for (uint32_t link = 0; link < 1 + t->reach; link++) {
            const tasks_ref evicted = holder_of(g, mover, wanted, 24);
            const uint64_t others = t->palette & ~set_of(wanted);
            if (evicted == mover || others & ~colours_round(g, evicted, 24))
                return set_lowest(left);
            wanted = set_lowest(set_prefer(others, ~(set_of(wanted) - 1)));
            mover = evicted;
        }
    }
    return set_lowest(left ? left : t->options);
}

// Always leaving by the edge that a node's colour picks leads into a cycle, which Brent's method finds.
// Takes an option from its last lap.
OB_INLINE uint32_t move_cycle(const tasks_view *g, const tasks_turn *t) {
    tasks_ref tortoise = t->node, hare = t->node;
    uint64_t lap = 0;
    for (uint32_t step = 1; step < 8 + 2 * t->reach; step++) {
        const uint32_t colour = colour_of(g, hare);
        lap |= set_of(colour);
        hare = neighbour_at(g, hare, colour % 4 % degree_of(g, hare));
        if (hare == tortoise)
            break;
        if (!set_rest(step)) {
            tortoise = hare;
            lap = 0;
        }
    }
    return set_lowest(set_prefer(t->options, lap));
}

#endif
