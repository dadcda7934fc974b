// The two ends of each edge as a file lists them, and how they become a graph's nodes.
#ifndef OFFBENCH_IO_EDGE_ENDS_H
#define OFFBENCH_IO_EDGE_ENDS_H

#include "formats/graph_formats.h"

#include <offbench/columns.h>

#include <string.h>

// Two ends, a weight and a time. Wider rows without names are likelier a matrix or lists of neighbours.
enum { OB_MAX_UNNAMED_COLUMNS = 4 };

// It starts zeroed.
typedef struct ob_edge_ends {
    ob_growable ids;   // uint64_t, two for each edge. Those of named nodes are offsets into `names`.
    ob_growable names; // each ended by a zero; empty if the nodes are numbered
} ob_edge_ends;

ob_status ob_edge_ends_add(ob_edge_ends *ends, uint64_t id, const char *path);
ob_status ob_edge_ends_add_name(ob_edge_ends *ends, const char *name, const char *path);
void ob_edge_ends_free(ob_edge_ends *ends);

// Gives the draft a node for each id or name that occurs, in ascending order, and the edges. Afterwards the
// ids of named nodes are their numbers from 1.
ob_status ob_edge_ends_number(ob_edge_ends *ends, ob_graph_draft *draft);

// The columns that the user chose, or none.
static inline bool ob_edge_columns_chosen(const ob_graph_draft *draft) {
    return strcmp(draft->columns, OB_UNSET) != 0;
}

// How to say that a file is an edge list, whatever it looks like.
const char *ob_edge_list_advice(const ob_graph_draft *draft);

// Finds the columns that the user chose.
ob_status ob_edge_columns_parse(const ob_graph_draft *draft, const ob_heading *heading, size_t columns[2]);

// Fails if `side` × `side` values, in rows, could be a graph's adjacency matrix.
ob_status ob_refuse_adjacency(const ob_graph_draft *draft, const double *values, size_t side);

#endif
