// An edge list: a table with two node ids in each row. The nodes are the ids that occur.
#include "formats/graph_formats.h"

#include <offbench/host.h>
#include <offbench/table.h>

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Two ends, a weight and a time. Wider rows without names are likelier a matrix or lists of neighbours.
enum { MAX_UNNAMED_COLUMNS = 4 };

// The first column whose name is one of `words`, alone or before "_id", "NodeId" and the like.
static size_t named_column(const ob_table_layout *layout, const char *const *words) {
    for (size_t column = 0; layout->names && column < layout->columns; column++)
        for (const char *const *word = words; *word; word++) {
            const char *name = layout->names[column];
            if (strncasecmp(name, *word, strlen(*word)) != 0)
                continue;
            name += strlen(*word);
            for (const char *const *end = (const char *const[]){"node", "n", "id", NULL}; *end; end++) {
                name += strspn(name, " _-.");
                name += strncasecmp(name, *end, strlen(*end)) == 0 ? strlen(*end) : 0;
            }
            if (!*name)
                return column;
        }
    return SIZE_MAX;
}

static ob_status choose_columns(const char *path, const ob_table_layout *layout, size_t *columns) {
    static const char *const sources[] = {"source", "src", "from", "start", "node1", "node_1", "u", NULL};
    static const char *const targets[] = {"target", "dst",   "dest",   "destination", "to",
                                          "end",    "node2", "node_2", "v",           NULL};
    columns[0] = named_column(layout, sources);
    columns[1] = named_column(layout, targets);
    if (columns[0] != SIZE_MAX && columns[1] != SIZE_MAX)
        return OB_OK;
    if (layout->columns == 0)
        return ob_fail(OB_BAD_INPUT, "%s: has no edges, and so no nodes", path);
    if (layout->columns == 1)
        return ob_fail(OB_BAD_INPUT, "%s: line %zu: has one column, and an edge needs two node ids", path,
                       layout->first_line);
    if (layout->columns > MAX_UNNAMED_COLUMNS)
        return ob_fail(OB_BAD_INPUT,
                       "%s: line %zu: has %zu columns; name the two with node ids source and target, or if "
                       "this is a matrix, save it as Matrix Market",
                       path, layout->first_line, layout->columns);
    columns[0] = 0;
    columns[1] = 1;
    if (layout->columns > 2)
        ob_note("%s: the first two of %zu columns are taken as each edge's nodes", path, layout->columns);
    return OB_OK;
}

// NumPy and pandas write 7 as 7.0 or 7.000e+00, which is exact below 2^53. A spreadsheet shows a long id as
// 1.23457E+11, which isn't.
static ob_status read_id(ob_table *table, const ob_row *row, size_t column, uint64_t *id) {
    const char *text = column < row->count ? row->cells[column] : "";
    if (ob_parse_whole(text, id))
        return OB_OK;
    if (*text && !ob_table_is_numeric(table, column))
        return ob_table_reject(table, column, "is not a node id, which is a whole number");
    double value = 0;
    OB_TRY(ob_table_number(table, column, &value));
    if (!(value >= 0) || value != floor(value))
        return ob_table_reject(table, column, "is not a node id, which is a whole number, 0 or more");
    int digits = 0;
    for (; *text && tolower((unsigned char)*text) != 'e'; text++)
        digits += isdigit((unsigned char)*text) != 0;
    // R writes 100000 as 1e+05.
    if (value >= 0x1p53 || (digits > 1 && value >= pow(10, digits)))
        return ob_table_reject(table, column, "may have been rounded; write ids in full, below 2^64");
    *id = (uint64_t)value;
    return OB_OK;
}

static ob_status read_ends(ob_table *table, const char *path, ob_growable *ends) {
    size_t columns[2];
    OB_TRY(choose_columns(path, ob_table_describe(table), columns));
    for (;;) {
        const ob_row *row = NULL;
        OB_TRY(ob_table_next(table, &row));
        if (!row)
            return OB_OK;
        // NetworkX ends each row with a dictionary, whose length varies.
        if (row->count < 3 || *row->cells[2] != '{')
            OB_TRY(ob_table_require_width(table));
        OB_TRY(ob_growable_reserve(ends, 2 * sizeof(uint64_t), path));
        uint64_t *pair = (uint64_t *)((char *)ends->data + ends->used_bytes);
        OB_TRY(read_id(table, row, columns[0], &pair[0]));
        OB_TRY(read_id(table, row, columns[1], &pair[1]));
        ends->used_bytes += 2 * sizeof(uint64_t);
    }
}

static uint64_t node_of(const ob_graph_draft *draft, uint64_t id) {
    size_t low = 0, count = draft->node_count;
    if (draft->ids[count - 1] - draft->ids[0] == count - 1)
        return id - draft->ids[0];
    for (; count > 1; count -= count / 2)
        low += draft->ids[low + count / 2] <= id ? count / 2 : 0;
    return low;
}

static ob_status number_nodes(const uint64_t *ends, size_t count, size_t first_line, ob_graph_draft *draft) {
    const char *path = draft->path;
    if (count == 0)
        return ob_fail(OB_BAD_INPUT, "%s: has no edges, and so no nodes", path);
    OB_TRY(ob_host_allocate(count * sizeof *ends, path, (void **)&draft->ids));
    memcpy(draft->ids, ends, count * sizeof *ends);
    draft->node_count = count;
    OB_TRY(ob_sort_unique(draft->ids, &draft->node_count, path));
    if (draft->node_count > OB_GRAPH_MAX_NODES)
        return ob_fail(OB_BAD_INPUT, "%s: has %zu nodes, and the limit is %d", path, draft->node_count,
                       OB_GRAPH_MAX_NODES);
    uint64_t *trimmed = realloc(draft->ids, draft->node_count * sizeof *trimmed);
    if (trimmed)
        draft->ids = trimmed;
    uint64_t highest = 0;
    for (size_t i = 0; i < count; i += 2) {
        OB_TRY(ob_graph_join(draft, node_of(draft, ends[i]), node_of(draft, ends[i + 1])));
        for (size_t end = i; i > 0 && end < i + 2; end++)
            highest = ends[end] > highest ? ends[end] : highest;
    }
    if (count > 2 && ends[1] == count / 2 - 1 && ends[0] >= highest)
        ob_note("%s: line %zu is read as an edge; if it counts the nodes and edges, start it with #", path,
                first_line);
    return OB_OK;
}

ob_status ob_edge_list_read(ob_graph_draft *draft) {
    ob_table *table = NULL;
    OB_TRY(ob_table_open(draft->path, &table));
    ob_growable ends = {0};
    ob_status status = read_ends(table, draft->path, &ends);
    if (status == OB_OK)
        status = number_nodes(ends.data, ends.used_bytes / sizeof(uint64_t),
                              ob_table_describe(table)->first_line, draft);
    free(ends.data);
    ob_table_close(table);
    return status;
}
