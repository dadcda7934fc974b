// The graph as index arrays: the counterpart of view_linked.h.
#ifndef TASKS_VIEW_FLAT_H
#define TASKS_VIEW_FLAT_H

#include "arrays.h"
#include "atomics.h"
#include "problem.h"

typedef tasks_arrays tasks_view;
typedef uint32_t tasks_ref;
typedef struct tasks_cursor {
    uint32_t at, end, stride;
} tasks_cursor;

// How many neighbours a scan loads before it looks at any. A CPU runs ahead by itself.
#if defined(__CUDA_ARCH__) || defined(__NVPTX__) || defined(__AMDGCN__)
enum { TASKS_AHEAD = 8 };
#else
enum { TASKS_AHEAD = 1 };
#endif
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
