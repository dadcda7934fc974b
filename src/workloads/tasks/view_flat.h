// The graph as index arrays: the counterpart of view_linked.h.
#ifndef TASKS_VIEW_FLAT_H
#define TASKS_VIEW_FLAT_H

#include "arrays.h"
#include "problem.h"

#include <offbench/atomic.h>

typedef tasks_arrays tasks_view;
typedef uint32_t tasks_ref;

// TASKS_AHEAD is how many neighbours a scan loads before it looks at any; a CPU runs ahead by itself.
// A place is as wide as each processor indexes fastest with.
#if defined(OB_NVCC) || defined(OB_IN_GPU)
enum { TASKS_AHEAD = 8 };
typedef uint32_t tasks_place;
#else
enum { TASKS_AHEAD = 1 };
typedef size_t tasks_place;
#endif

typedef struct tasks_cursor {
    tasks_place at, end, stride;
} tasks_cursor;

enum { TASKS_DEGREES_APART = true };

OB_INLINE tasks_ref node_at(const tasks_view *g, uint32_t number) {
    (void)g;
    return number;
}
OB_INLINE uint32_t number_of(const tasks_view *g, tasks_ref v) {
    (void)g;
    return v;
}
OB_INLINE uint32_t degree_of(const tasks_view *g, tasks_ref v) {
#ifdef TASKS_SMALL_DEGREES
    if (g->small_degrees[v] < UINT8_MAX)
        return g->small_degrees[v];
#endif
    return g->spans[v].degree;
}
OB_INLINE uint32_t colour_of(const tasks_view *g, tasks_ref v) {
    return g->colours[v];
}
OB_INLINE void set_colour(const tasks_view *g, tasks_ref v, uint32_t colour) {
    g->colours[v] = (uint16_t)colour;
}
OB_INLINE uint32_t proposal_of(const tasks_view *g, tasks_ref v) {
    return g->proposals[v];
}
OB_INLINE void set_proposal(const tasks_view *g, tasks_ref v, uint32_t colour) {
    g->proposals[v] = (uint16_t)colour;
}
OB_INLINE uint32_t *listed_of(const tasks_view *g, tasks_ref v) {
    return &g->listed[v];
}

// Every parts-th edge.
OB_INLINE tasks_cursor edges_part(const tasks_view *g, tasks_ref v, uint32_t part, uint32_t parts) {
    const tasks_span span = g->spans[v];
    const tasks_cursor edge = {span.begin + part, span.begin + span.degree, parts};
    return edge;
}
OB_INLINE bool edge_exists(tasks_cursor edge) {
    return edge.at < edge.end;
}
OB_INLINE tasks_cursor edge_after(tasks_cursor edge) {
    edge.at += edge.stride;
    return edge;
}
OB_INLINE tasks_ref edge_target(const tasks_view *g, tasks_cursor edge) {
    return g->neighbours[edge.at];
}
OB_INLINE tasks_ref neighbour_at(const tasks_view *g, tasks_ref v, uint32_t place) {
    return g->neighbours[g->spans[v].begin + place];
}

#endif
