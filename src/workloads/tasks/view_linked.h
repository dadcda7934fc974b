// The graph as node objects with linked lists of edges. A file includes this or view_flat.h, and kernel.h
// then compiles the same moves for that layout.
#ifndef TASKS_VIEW_LINKED_H
#define TASKS_VIEW_LINKED_H

#include "problem.h"

#include <offbench/atomic.h>

typedef struct tasks_view {
    tasks_node *nodes;
    bool racing; // a constant: whether other threads change colours while tasks run
} tasks_view;

typedef tasks_node *tasks_ref; // ordered as the nodes' numbers are
typedef const tasks_edge *tasks_cursor;

enum { TASKS_AHEAD = 1 };             // a list gives up one edge at a time
enum { TASKS_DEGREES_APART = false }; // a node's degree comes with its colour

OB_INLINE tasks_ref node_at(const tasks_view *g, uint32_t number) {
    return &g->nodes[number];
}
OB_INLINE uint32_t number_of(const tasks_view *g, tasks_ref v) {
    return (uint32_t)(v - g->nodes);
}
OB_INLINE uint32_t degree_of(const tasks_view *g, tasks_ref v) {
    (void)g;
    return v->degree;
}
OB_INLINE uint32_t colour_of(const tasks_view *g, tasks_ref v) {
    return g->racing ? ob_atomic_load(&v->colour) : v->colour;
}
OB_INLINE void set_colour(const tasks_view *g, tasks_ref v, uint32_t colour) {
    if (g->racing)
        ob_atomic_store(&v->colour, colour);
    else
        v->colour = colour;
}
OB_INLINE uint32_t proposal_of(const tasks_view *g, tasks_ref v) {
    (void)g;
    return v->proposal;
}
OB_INLINE void set_proposal(const tasks_view *g, tasks_ref v, uint32_t colour) {
    (void)g;
    v->proposal = colour;
}
OB_INLINE uint32_t *listed_of(const tasks_view *g, tasks_ref v) {
    (void)g;
    return &v->listed;
}

// A list can't be shared out, so there is only ever one part.
OB_INLINE tasks_cursor edges_part(const tasks_view *g, tasks_ref v, uint32_t part, uint32_t parts) {
    (void)g, (void)part, (void)parts;
    return v->edges;
}
OB_INLINE bool edge_exists(tasks_cursor edge) {
    return edge != NULL;
}
OB_INLINE tasks_cursor edge_after(tasks_cursor edge) {
    return edge->next;
}
OB_INLINE tasks_ref edge_target(const tasks_view *g, tasks_cursor edge) {
    (void)g;
    return edge->to;
}
OB_INLINE tasks_ref neighbour_at(const tasks_view *g, tasks_ref v, uint32_t place) {
    tasks_cursor edge = v->edges;
    for (; place > 0; place--)
        edge = edge->next;
    return edge_target(g, edge);
}

#endif
