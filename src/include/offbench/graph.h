// Undirected graphs in files. Every failure's message names the file, the place in it and the cause.
#ifndef OFFBENCH_GRAPH_H
#define OFFBENCH_GRAPH_H

#include <offbench/io.h>

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { OB_GRAPH_MAX_NODES = 1000000000 };

typedef struct ob_edge {
    uint32_t a, b;
} ob_edge;

// Nodes count from 0, in the order of their ids or names.
typedef struct ob_graph {
    size_t node_count, edge_count;
    ob_edge *edges; // a < b, sorted, and each once
    uint64_t *ids;  // the file's own, or NULL where they run from 1 to node_count
    char **names;   // where the file names its nodes, else NULL
} ob_graph;

// Reads Matrix Market, DIMACS, or an edge list in a table or a NumPy array, dropping loops, repeats and
// weights. On failure there is nothing to free.
ob_status ob_graph_read(const char *path, ob_graph *graph);
// `columns` lists an edge list's two columns of nodes, by name or by number from 1, or is OB_UNSET. Refusals
// advise a parameter of that name, as they do for `options`.
ob_status ob_graph_read_with(const char *path, const ob_read_options *options, const char *columns,
                             ob_graph *graph);
void ob_graph_free(ob_graph *graph);

// Fails unless ob_graph_write can use the path, so that a bad name is refused before the work.
ob_status ob_graph_can_write(const char *path);

// Writes CSV with the header "node,`column`", and a row for each node: its id or name, and its value.
ob_status ob_graph_write(const char *path, const ob_graph *graph, const char *column, const uint32_t *values);

static inline uint64_t ob_graph_id(const ob_graph *graph, size_t node) {
    return graph->ids ? graph->ids[node] : node + 1;
}

#ifdef __cplusplus
}
#endif
#endif
