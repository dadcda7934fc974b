// What the variants see of the problem: its figures, and the pointer structure.
#ifndef TASKS_PROBLEM_H
#define TASKS_PROBLEM_H

#include <offbench/arena.h>

enum { TASKS_GRAPH, TASKS_COLOURS }; // the buffers: an arena, and a uint16_t for each node

enum {
    TASKS_KINDS = 24,
    TASKS_WIDEST = 64, // the largest palette: moves keep sets of colours in one word
    TASKS_NONE = 0xFFFF,
    // First fit gives colour c only to a node of c neighbours or more, and only once all lower colours are
    // in use. This many edges can't reach TASKS_NONE that way.
    TASKS_MAX_EDGES = 1000000000,
};

typedef struct tasks_edge {
    struct tasks_node *to;
    struct tasks_edge *next; // in ascending order of `to`
} tasks_edge;

// A node's number is its place among the nodes, which the seed has shuffled.
typedef struct tasks_node {
    tasks_edge *edges;
    uint32_t degree;
    uint32_t colour;
    uint32_t proposal; // its task's result, for the neighbours to see, or TASKS_NONE
    uint32_t listed;   // the last round in which it had a task
    uint32_t lock;
} tasks_node;

typedef struct tasks_problem {
    int64_t nodes, kinds;
    size_t edge_ends; // two for each edge
    size_t arena_words;
    uint64_t seed;
    uint32_t highest_degree, first_palette;
} tasks_problem;

// The nodes are the arena's first objects, so the host can find them in device memory too.
OB_INLINE tasks_node *tasks_nodes_in(void *arena) {
    return (tasks_node *)((char *)arena + OB_ARENA_HEADER_BYTES);
}

#endif
