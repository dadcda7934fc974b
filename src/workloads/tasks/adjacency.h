// The graph in the form that the input is laid out from, and that answers are checked against.
#ifndef TASKS_ADJACENCY_H
#define TASKS_ADJACENCY_H

#include "arrays.h"
#include "problem.h"

#include <offbench/graph.h>

typedef enum tasks_shape { TASKS_UNIFORM, TASKS_POWER_LAW, TASKS_CLIQUE, TASKS_STAR } tasks_shape;

// Edges before loops and repeats are dropped: a file's, or else drawn for a shape.
typedef struct tasks_source {
    const ob_edge *edges;
    tasks_shape shape;
    size_t nodes, count;
    uint64_t seed;
} tasks_source;

// Nodes have their shuffled numbers, and each one's neighbours ascend.
typedef struct tasks_adjacency {
    size_t nodes, edge_ends;
    tasks_span *spans;
    uint32_t *neighbours;
} tasks_adjacency;

// Where a seeded shuffle of `count` things puts `item`.
uint32_t tasks_shuffled(uint64_t seed, size_t count, uint32_t item);

// Call tasks_adjacency_free whether or not this succeeds.
ob_status tasks_adjacency_build(const tasks_source *source, tasks_adjacency *graph);
void tasks_adjacency_free(tasks_adjacency *graph);

// Builds the pointer structure in `memory`, with the edge objects shuffled as well.
size_t tasks_layout_bytes(size_t nodes, size_t edge_ends);
ob_status tasks_lay_out(const tasks_adjacency *graph, uint64_t seed, void *memory, size_t bytes);

#endif
