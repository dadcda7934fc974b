// Moves that look at the neighbours' neighbours. A colour found there is a good one to take: the neighbour
// between has lost it already.
#ifndef TASKS_MOVES_TWO_HOP_H
#define TASKS_MOVES_TWO_HOP_H

#include "turn.h"

// The commonest two hops away of the lowest 8 options. Each has a byte of one word to count in.
OB_INLINE uint32_t move_two_hop(const tasks_view *g, const tasks_turn *t) {
    uint64_t counts = 0;
    TASKS_EACH_EDGE(e, g, t->node, 3 + t->reach)
        TASKS_EACH_NEIGHBOUR(far, g, edge_target(g, e.at), 8) {
            const uint32_t colour = far.colour[0];
            const uint32_t place = set_size(t->options & (set_of(colour) - 1));
            if (set_has(t->options, colour) && place < 8)
                counts += UINT64_C(1) << 8 * place;
        }
    uint32_t best = 0;
    for (uint32_t place = 1; place < 8; place++)
        if ((counts >> 8 * place & 255) > (counts >> 8 * best & 255))
            best = place;
    return set_member(t->options, best);
}

// Narrows the options, neighbour by neighbour, to those that cost it no free colour.
OB_INLINE uint32_t move_least_constraining(const tasks_view *g, const tasks_turn *t) {
    uint64_t left = t->options;
    TASKS_EACH_EDGE(e, g, t->node, 4 + t->reach) {
        if (!set_rest(left))
            break;
        left = set_prefer(left, colours_round(g, edge_target(g, e.at), 12));
    }
    return set_lowest(left);
}

// Spares the neighbour that sees most colours, which DSATUR would take next.
OB_INLINE uint32_t move_saturation(const tasks_view *g, const tasks_turn *t) {
    uint64_t fullest = 0;
    TASKS_EACH_EDGE(e, g, t->node, 2 + t->reach) {
        const uint64_t seen = colours_round(g, edge_target(g, e.at), 10);
        if (set_size(seen) > set_size(fullest))
            fullest = seen;
    }
    return set_lowest(set_prefer(t->options, fullest));
}

// Takes the colour of a neighbour that has a free one to go to.
OB_INLINE uint32_t move_evict(const tasks_view *g, const tasks_turn *t) {
    uint32_t asked = 0;
    TASKS_EACH_NEIGHBOUR(near, g, t->node, t->vacant ? 0U : 32U) {
        const tasks_ref u = near.node[0];
        const uint32_t colour = near.colour[0];
        if (!set_has(t->options, colour) || degree_of(g, u) > 32)
            continue;
        if (t->palette & ~colours_round(g, u, 32) & ~set_of(colour))
            return colour;
        if (++asked > 1 + t->reach)
            break;
    }
    return set_member(t->options, set_size(t->options) - 1);
}

// How many of `steps` steps of merging two nodes' sorted lists find a neighbour of both.
OB_INLINE uint32_t common_neighbours(const tasks_view *g, tasks_ref a, tasks_ref b, uint32_t steps) {
    uint32_t common = 0;
    tasks_cursor e = edges_part(g, a, 0, 1), f = edges_part(g, b, 0, 1);
    for (; steps > 0 && edge_exists(e) && edge_exists(f); steps--) {
        const tasks_ref x = edge_target(g, e), y = edge_target(g, f);
        common += x == y;
        if (x <= y)
            e = edge_after(e);
        if (y <= x)
            f = edge_after(f);
    }
    return common;
}

// Copies the node two hops away that shares most neighbours with this one.
OB_INLINE uint32_t move_twin(const tasks_view *g, const tasks_turn *t) {
    uint32_t best = set_lowest(t->options), most = 0;
    TASKS_EACH_EDGE(e, g, neighbour_at(g, t->node, 0), 4 + 2 * t->reach) {
        const tasks_ref twin = edge_target(g, e.at);
        const uint32_t colour = colour_of(g, twin);
        const uint32_t common = set_has(t->options, colour) ? common_neighbours(g, t->node, twin, 16) : 0;
        if (common > most) {
            most = common;
            best = colour;
        }
    }
    return best;
}

// Grows a clique round the node, and leaves its members alone: they have least room to move.
OB_INLINE uint32_t move_clique(const tasks_view *g, const tasks_turn *t) {
    tasks_ref members[4];
    uint32_t size = 0;
    uint64_t held = 0;
    TASKS_EACH_EDGE(e, g, t->node, 3 + t->reach) {
        const tasks_ref u = edge_target(g, e.at);
        uint32_t joined = 0;
        TASKS_EACH_EDGE(f, g, u, 12) {
            if (joined == size || edge_target(g, f.at) > members[joined])
                break;
            joined += edge_target(g, f.at) == members[joined];
        }
        if (joined == size && size < 4) {
            members[size++] = u;
            held |= set_of(colour_of(g, u));
        }
    }
    return set_lowest(set_prefer(t->options, ~held));
}

// Boyer and Moore's majority vote, among each neighbour's first neighbours.
OB_INLINE uint32_t move_majority(const tasks_view *g, const tasks_turn *t) {
    uint32_t leader = set_lowest(t->options), lead = 0;
    TASKS_EACH_EDGE(e, g, t->node, 4 + 2 * t->reach)
        TASKS_EACH_EDGE(f, g, edge_target(g, e.at), 2) {
            const uint32_t vote = colour_of(g, edge_target(g, f.at));
            if (!set_has(t->options, vote))
                continue;
            if (lead == 0)
                leader = vote;
            lead = vote == leader ? lead + 1 : lead - 1;
        }
    return leader;
}

// A ladder of duels. The challenger wins if a random neighbour sees it before it sees the champion.
OB_INLINE uint32_t move_tournament(const tasks_view *g, tasks_turn *t) {
    uint32_t champion = set_lowest(t->options);
    uint64_t waiting = set_rest(t->options);
    for (uint32_t duel = 0; waiting && duel < 2 + t->reach; duel++, waiting = set_rest(waiting)) {
        const uint32_t challenger = set_lowest(waiting);
        const tasks_ref judge = random_neighbour(g, t, t->node);
        TASKS_EACH_NEIGHBOUR(u, g, judge, 8) {
            const uint32_t colour = u.colour[0];
            if (colour == challenger || colour == champion) {
                champion = colour;
                break;
            }
        }
    }
    return champion;
}

// Searches for colours that would also let the first few neighbours all change, each to a different one.
OB_INLINE uint32_t move_backtrack(const tasks_view *g, const tasks_turn *t) {
    uint64_t domain[4] = {t->options}, untried[4] = {t->options}, taken = 0;
    uint32_t chosen[4] = {0}, levels = 1, level = 0;
    TASKS_EACH_EDGE(e, g, t->node, 2 + t->reach / 2) {
        const tasks_ref u = edge_target(g, e.at);
        domain[levels] = t->palette & ~colours_round(g, u, 12) & ~set_of(colour_of(g, u));
        levels += domain[levels] != 0;
    }
    for (uint32_t budget = 24; budget > 0 && (level > 0 || untried[0]); budget--) {
        if (!untried[level]) {
            taken &= ~set_of(chosen[--level]);
            continue;
        }
        chosen[level] = set_lowest(untried[level]);
        untried[level] = set_rest(untried[level]);
        taken |= set_of(chosen[level]);
        if (++level == levels)
            return chosen[0];
        untried[level] = domain[level] & ~taken;
    }
    return set_lowest(t->options);
}

#endif
