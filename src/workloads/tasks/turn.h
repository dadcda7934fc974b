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

// The first `cap` neighbours of a node, each as `scan.node[0]` with `scan.colour[0]`. On a GPU a phase lasts
// as long as its slowest move, so the loads for several are under way at once.
#define TASKS_EACH_NEIGHBOUR(scan, g, v, cap)                                                                \
    for (tasks_scan scan = scan_on(g, edges_part(g, v, 0, 1), cap); (scan).held > 0;                         \
         (scan) = scan_after(g, scan))

enum { TASKS_SCANNED = TASKS_AHEAD > 1 ? 4 : 1 };

typedef struct tasks_scan {
    tasks_ref node[TASKS_SCANNED];
    uint32_t colour[TASKS_SCANNED];
    uint32_t held;     // how many of those are neighbours
    tasks_capped rest; // the edges after them
} tasks_scan;

OB_INLINE tasks_scan scan_on(const tasks_view *g, tasks_cursor edge, uint32_t cap) {
    tasks_scan scan = {{0}, {0}, 0, {edge, 0}};
    if (cap == 0 || !edge_exists(edge))
        return scan;
    const tasks_cursor first = edge; // stands in for those that are missing
    OB_UNROLL
    for (uint32_t i = 0; i < TASKS_SCANNED; i++) {
        const bool exists = i < cap && edge_exists(edge);
        scan.node[i] = edge_target(g, exists ? edge : first);
        scan.held += exists;
        edge = edge_after(edge);
    }
    OB_UNROLL
    for (int i = 0; i < TASKS_SCANNED; i++)
        scan.colour[i] = colour_of(g, scan.node[i]);
    scan.rest.at = edge;
    scan.rest.left = cap - scan.held;
    return scan;
}

// A run-time index would move the scan out of a GPU's registers, so the neighbours move up instead.
OB_INLINE tasks_scan scan_after(const tasks_view *g, tasks_scan scan) {
    if (--scan.held == 0)
        return scan_on(g, scan.rest.at, scan.rest.left);
    OB_UNROLL
    for (int i = 1; i < TASKS_SCANNED; i++) {
        scan.node[i - 1] = scan.node[i];
        scan.colour[i - 1] = scan.colour[i];
    }
    return scan;
}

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
    TASKS_EACH_NEIGHBOUR(u, g, v, cap)
        seen |= set_of(u.colour[0]);
    return seen;
}

// The first of `cap` neighbours that has this colour, or else `v` itself.
OB_INLINE tasks_ref holder_of(const tasks_view *g, tasks_ref v, uint32_t colour, uint32_t cap) {
    TASKS_EACH_NEIGHBOUR(u, g, v, cap)
        if (u.colour[0] == colour)
            return u.node[0];
    return v;
}

#endif
