// What a move is given, and the small tools that moves share. Needs a view.
#ifndef TASKS_TURN_H
#define TASKS_TURN_H

#include "draw.h"
#include "solver.h"

// A set of colours is a word with a bit for each. A move returns one of `options`, or TASKS_NONE to stay.
typedef struct tasks_turn {
    tasks_ref node;   // it has a neighbour
    uint32_t own;     // its colour, which is no option
    uint64_t options; // see tasks_options; never empty
    bool vacant;      // whether no neighbour has them
    uint64_t palette;
    uint32_t reach;  // 0 to 3: each kind makes its own parameters of this
    uint64_t random; // the state of the task's random numbers
} tasks_turn;

// The first `cap` edges of a node.
#define TASKS_EACH_EDGE(edge, g, v, cap)                                                                     \
    for (tasks_capped edge = {edges_part(g, v, 0, 1), cap}; (edge).left > 0 && edge_exists((edge).at);       \
         (edge).at = edge_after((edge).at), (edge).left--)

typedef struct tasks_capped {
    tasks_cursor at;
    uint32_t left;
} tasks_capped;

OB_INLINE uint32_t random_below(tasks_turn *t, uint32_t count) {
    t->random = t->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return tasks_scale(t->random, count);
}

OB_INLINE uint64_t set_of(uint32_t colour) {
    return UINT64_C(1) << colour;
}
OB_INLINE bool set_has(uint64_t set, uint32_t colour) {
    return set >> colour & 1;
}
OB_INLINE uint32_t set_size(uint64_t set) {
#ifdef OB_IN_CUDA
    return (uint32_t)__popcll(set);
#else
    return (uint32_t)__builtin_popcountll(set);
#endif
}
// The set isn't empty.
OB_INLINE uint32_t set_lowest(uint64_t set) {
#ifdef OB_IN_CUDA
    return (uint32_t)__ffsll((long long)set) - 1;
#else
    return (uint32_t)__builtin_ctzll(set);
#endif
}
OB_INLINE uint64_t set_rest(uint64_t set) {
    return set & (set - 1);
}
OB_INLINE uint32_t set_member(uint64_t set, uint32_t place) {
    for (; place > 0; place--)
        set = set_rest(set);
    return set_lowest(set);
}
// The members that are also `wanted`, or all if none is.
OB_INLINE uint64_t set_prefer(uint64_t set, uint64_t wanted) {
    return set & wanted ? set & wanted : set;
}

// One of the first 8 neighbours, since a list has to be walked. The node has one.
OB_INLINE tasks_ref random_neighbour(const tasks_view *g, tasks_turn *t, tasks_ref v) {
    const uint32_t degree = degree_of(g, v);
    return neighbour_at(g, v, random_below(t, degree < 8 ? degree : 8));
}

// The colours of the first `cap` neighbours.
OB_INLINE uint64_t colours_round(const tasks_view *g, tasks_ref v, uint32_t cap) {
    uint64_t seen = 0;
    TASKS_EACH_EDGE(e, g, v, cap)
        seen |= set_of(colour_of(g, edge_target(g, e.at)));
    return seen;
}

// The first of `cap` neighbours that has this colour, or else `v` itself.
OB_INLINE tasks_ref holder_of(const tasks_view *g, tasks_ref v, uint32_t colour, uint32_t cap) {
    TASKS_EACH_EDGE(e, g, v, cap)
        if (colour_of(g, edge_target(g, e.at)) == colour)
            return edge_target(g, e.at);
    return v;
}

#endif
