// Graph formats that aren't read, and that would pass for an edge list of another graph.
#include "formats/edge_ends.h"

#include <strings.h>

// Whether the rest of the file lists the neighbours of nodes 1 to `nodes`, a line for each, with two entries
// for each edge. Almost any edge list fails this within a few lines.
static ob_status lists_neighbours(ob_records *file, uint64_t nodes, uint64_t edges, bool *does) {
    uint64_t node = 0, entries = 0;
    for (*does = false;;) {
        OB_TRY(ob_records_next(file, ' '));
        if (!file->line)
            break;
        if (++node > nodes)
            return OB_OK;
        for (size_t i = 0; i < file->width; i++, entries++) {
            uint64_t other = 0;
            if (!ob_parse_whole(file->cells[i], &other) || other < 1 || other > nodes || other == node)
                return OB_OK;
        }
    }
    *does = node == nodes && entries % 2 == 0 && entries / 2 == edges;
    return OB_OK;
}

static ob_status is_metis(ob_records *file, bool *is) {
    uint64_t nodes = 0, edges = 0;
    OB_TRY(ob_records_next_line(file));
    if (file->line)
        OB_TRY(ob_records_split_line(file, ' '));
    *is = file->width >= 2 && ob_parse_whole(file->cells[0], &nodes) &&
          ob_parse_whole(file->cells[1], &edges) && nodes > 1;
    if (*is)
        OB_TRY(lists_neighbours(file, nodes, edges, is));
    return ob_records_rewind(file);
}

static const char *format_by_name(const ob_records *file) {
    static const struct {
        const char *format, *extension, *start;
    } known[] = {
        {"a METIS graph", ".metis", NULL},         {"an adjacency list", ".adjlist", NULL},
        {"a Pajek network", ".paj", "*Vertices "}, {"a Pajek network", NULL, "*Network "},
        {"a GML graph", ".gml", "graph ["},        {"a Graphviz graph", ".dot", "graph {"},
        {"a Graphviz graph", ".gv", "digraph "},   {"a JSON document", ".json", "{"},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if ((known[i].extension && ob_has_format(file->path, known[i].extension)) ||
            (known[i].start && strncasecmp(file->banner, known[i].start, strlen(known[i].start)) == 0))
            return known[i].format;
    return NULL;
}

ob_status ob_graph_refuse_lookalikes(ob_records *file, const ob_graph_draft *draft) {
    if (ob_edge_columns_chosen(draft))
        return OB_OK;
    if (strncmp(file->banner, "% bip ", 6) == 0 || strcmp(file->banner, "% bip") == 0)
        return ob_fail(
            OB_BAD_INPUT,
            "%s: is a bipartite KONECT network, whose two columns each number their own nodes from 1; "
            "renumber one so that they share no id, and remove line 1",
            file->path);
    const char *format = format_by_name(file);
    bool metis = false;
    if (!format)
        OB_TRY(is_metis(file, &metis));
    if (!format && !metis)
        return OB_OK;
    return ob_fail(
        OB_BAD_INPUT,
        "%s: seems to be %s, which isn't read; save it as an edge list, Matrix Market or DIMACS; %s",
        file->path, metis ? "a METIS graph, with each node's neighbours on a line" : format,
        ob_edge_list_advice(draft));
}
