// The graph readers, and what they share.
#ifndef OFFBENCH_IO_GRAPH_FORMATS_H
#define OFFBENCH_IO_GRAPH_FORMATS_H

#include "formats/records.h"

#include <offbench/graph.h>

// A graph while it is read. Its edges are 64-bit keys, the lower node in the upper half.
typedef struct ob_graph_draft {
    const char *path;
    const ob_read_options *options; // or NULL
    const char *columns;            // as ob_graph_read_with got them
    size_t node_count;
    ob_growable keys;
    uint64_t *ids;
    char **names;
} ob_graph_draft;

// `file` is open at its start.
ob_status ob_matrix_market_read(ob_records *file, ob_graph_draft *draft);
ob_status ob_dimacs_read(ob_records *file, ob_graph_draft *draft);
ob_status ob_edge_list_read(ob_graph_draft *draft);
ob_status ob_edge_array_read(ob_graph_draft *draft);

// Fails, naming the format, if a file that is to be read as an edge list seems to be something else.
ob_status ob_graph_refuse_lookalikes(ob_records *file, const ob_graph_draft *draft);

// Whether the file's first line that isn't a comment is a DIMACS problem line. Leaves the file rewound.
ob_status ob_dimacs_recognise(ob_records *file, bool *recognised);

// Nodes count from 0. A loop is dropped.
ob_status ob_graph_join(ob_graph_draft *draft, uint64_t a, uint64_t b);

// Sorts the values and drops repeats, in linear time.
ob_status ob_sort_unique(uint64_t *values, size_t *count, const char *what);

// Whether `text` is nothing but the digits of a 64-bit number.
bool ob_parse_whole(const char *text, uint64_t *value);

// For the formats that declare their sizes, and whose cells are set apart by spaces.

// OB_BAD_INPUT, with the file and the current line before the text.
ob_status ob_line_reject(const ob_records *file, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// The current record's cell as a count. `what` names it.
ob_status ob_line_count(const ob_records *file, size_t cell, const char *what, uint64_t *count);

// Sets the draft's node count from a cell.
ob_status ob_line_nodes(const ob_records *file, size_t cell, ob_graph_draft *draft);

// Joins the nodes in this cell and the next, whose ids must run from 1 to the node count.
ob_status ob_line_edge(const ob_records *file, size_t cell, ob_graph_draft *draft);

// How many entries a line declared, and how many have come.
typedef struct ob_entries {
    size_t declared_line;
    uint64_t declared, seen;
} ob_entries;

// Counts the current record, or at the end of the file checks the total.
ob_status ob_line_entry(const ob_records *file, ob_entries *entries);

#endif
