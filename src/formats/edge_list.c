// An edge list: a table with two nodes in each row, as ids or as names. The nodes are those that occur.
#include "formats/edge_ends.h"
#include "formats/number.h"
#include "formats/table.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

typedef struct edge_list {
    ob_graph_draft *draft;
    ob_table *table;
    size_t columns[2];
    bool columns_known; // from the user or from their names, and not merely the first two
    bool skips_header;  // whether the first row is a header of known names, which the table took for data
    bool named;         // whether the nodes have names
    size_t rows, numbered_rows;
    double
        corner[OB_MAX_UNNAMED_COLUMNS * OB_MAX_UNNAMED_COLUMNS]; // the first rows, in case they are a matrix
    ob_edge_ends ends;
} edge_list;

// The first column whose name is one of `words`, alone or before "_id", "NodeId" and the like.
static size_t named_column(const ob_heading *heading, const char *const *words) {
    for (size_t column = 0; heading->names && column < heading->count; column++)
        for (const char *const *word = words; *word; word++) {
            const char *name = heading->names[column];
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

static bool find_ends(const ob_heading *heading, size_t columns[2]) {
    static const char *const sources[] = {"source", "src", "from", "start", "node1", "node_1", "u", NULL};
    static const char *const targets[] = {"target", "dst",   "dest",   "destination", "to",
                                          "end",    "node2", "node_2", "v",           NULL};
    const size_t found[2] = {named_column(heading, sources), named_column(heading, targets)};
    if (found[0] == SIZE_MAX || found[1] == SIZE_MAX)
        return false;
    memcpy(columns, found, sizeof found);
    return true;
}

static bool is_attribute(const ob_heading *heading, size_t column) {
    static const char *const names[] = {"weight", "w",        "value", "cost",      "count",
                                        "length", "distance", "time",  "timestamp", "capacity",
                                        "rating", "label",    "type",  NULL};
    return named_column(&(ob_heading){.names = heading->names + column, .count = 1}, names) == 0;
}

// Whether the names leave room for the ends to be elsewhere than in the first two columns. A comment may be a
// mere remark, so it counts only where it names one of those as something else.
static bool names_raise_doubt(const ob_heading *heading, const ob_table_layout *layout) {
    if (!ob_heading_is_named(heading))
        return false;
    bool doubt = is_attribute(heading, 0) || is_attribute(heading, 1);
    for (size_t column = 2; layout->names && column < heading->count; column++)
        doubt = doubt || !is_attribute(heading, column);
    return doubt;
}

static ob_status take_first_two(const edge_list *e, const ob_heading *heading) {
    const ob_table_layout *layout = ob_table_describe(e->table);
    const char *path = e->draft->path;
    if (layout->columns == 1)
        return ob_fail(OB_BAD_INPUT, "%s: line %zu: has one column, and an edge needs two nodes", path,
                       layout->first_line);
    if (layout->columns > OB_MAX_UNNAMED_COLUMNS)
        return ob_fail(
            OB_BAD_INPUT,
            "%s: line %zu: has %zu columns; if this is an adjacency matrix, save it as Matrix Market; %s",
            path, layout->first_line, layout->columns, ob_edge_list_advice(e->draft));
    const bool unnamed_index = layout->may_be_indexed && !ob_heading_is_named(heading);
    if (layout->columns > 2 && (unnamed_index || names_raise_doubt(heading, layout)))
        return ob_fail(OB_BAD_INPUT, "%s: it isn't clear which of its %s hold the nodes; %s", path,
                       ob_heading_list(heading).s,
                       e->draft->options ? "choose two with --set columns=A,B"
                                         : "name them source and target");
    if (layout->columns > 2)
        ob_note("%s: the first two of %zu columns are taken as each edge's nodes", path, layout->columns);
    return OB_OK;
}

static bool header_unsaid(const edge_list *e) {
    return !e->draft->options || e->draft->options->header == OB_UNSAID;
}

// NetworkX ends each row with a dictionary, whose length varies.
static bool ends_in_dictionary(const ob_row *row) {
    return row->count > 2 && *row->cells[2] == '{';
}

// A table without numbers has no header that ob_table can tell, so its first row is tried as one.
static ob_status choose_columns(edge_list *e, const ob_row *first) {
    const ob_table_layout *layout = ob_table_describe(e->table);
    ob_heading heading = ob_table_heading(e->draft->path, e->table);
    const ob_heading first_row = {heading.path, first->cells, first->count, heading.before};
    e->skips_header = !layout->names && header_unsaid(e) && find_ends(&first_row, e->columns);
    if (e->skips_header)
        heading = first_row;
    e->columns_known = find_ends(&heading, e->columns);
    if (ob_edge_columns_chosen(e->draft))
        return ob_edge_columns_parse(e->draft, &heading, e->columns);
    return e->columns_known || ends_in_dictionary(first) ? OB_OK : take_first_two(e, &heading);
}

static const char *cell_of(const ob_row *row, size_t column) {
    return column < row->count ? row->cells[column] : "";
}

// NumPy and pandas write 7 as 7.0 or 7.000e+00, which is exact below 2^53. A spreadsheet shows a long id as
// 1.23457E+11, which isn't.
static ob_status read_id(ob_table *table, const ob_row *row, size_t column, uint64_t *id) {
    const char *text = cell_of(row, column);
    if (ob_parse_whole(text, id))
        return OB_OK;
    if (!ob_table_is_numeric(table, column))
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

static ob_status read_end(edge_list *e, const ob_row *row, size_t column) {
    if (!*cell_of(row, column))
        return ob_table_reject(e->table, column, "is an empty cell, where a node is needed");
    if (e->named)
        return ob_edge_ends_add_name(&e->ends, cell_of(row, column), e->draft->path);
    uint64_t id = 0;
    OB_TRY(read_id(e->table, row, column, &id));
    return ob_edge_ends_add(&e->ends, id, e->draft->path);
}

static ob_status read_row(edge_list *e, const ob_row *row) {
    if (!ends_in_dictionary(row))
        OB_TRY(ob_table_require_width(e->table));
    if (e->rows == 0 || e->named) {
        const int numbers =
            ob_table_is_numeric(e->table, e->columns[0]) + ob_table_is_numeric(e->table, e->columns[1]);
        e->named = e->named || numbers == 0;
        e->numbered_rows += numbers == 2;
    }
    const size_t width = ob_table_describe(e->table)->columns;
    for (size_t i = 0; e->rows < width && width <= OB_MAX_UNNAMED_COLUMNS && i < width; i++) {
        const ob_cell cell = ob_cell_parse(cell_of(row, i));
        e->corner[e->rows * width + i] = cell.kind == OB_CELL_NUMBER ? (double)cell.value : NAN;
    }
    e->rows++;
    OB_TRY(read_end(e, row, e->columns[0]));
    return read_end(e, row, e->columns[1]);
}

// Whether the first row's two cells never occur again, as a header's wouldn't.
static bool first_stands_alone(const edge_list *e) {
    const uint64_t *ids = e->ends.ids.data;
    for (size_t i = 2; i < 2 * e->rows; i++)
        if (ids[i] == ids[0] || ids[i] == ids[1])
            return false;
    return true;
}

// Whether the first row is "NODES EDGES", or Matrix Market's "NODES NODES EDGES".
static bool first_counts_the_rest(const edge_list *e) {
    const uint64_t *ids = e->ends.ids.data, rest = e->rows - 1;
    for (size_t i = 2; i < 2 * e->rows; i++)
        if (ids[i] > ids[0])
            return false;
    return ids[1] == rest ||
           (ids[0] == ids[1] && ob_table_describe(e->table)->columns == 3 && e->corner[2] == (double)rest);
}

static ob_status refuse_doubts(const edge_list *e) {
    const ob_graph_draft *draft = e->draft;
    const ob_table_layout *layout = ob_table_describe(e->table);
    const ob_doubts *doubts = ob_table_doubts(e->table);
    // One line of units or of dashes must not turn every id into a name.
    if (e->named && 2 * e->numbered_rows >= e->rows)
        return ob_fail(
            OB_BAD_INPUT,
            "%s: the first edge has names for nodes, and most have numbers; remove that line if it is no "
            "edge, or else number its nodes",
            draft->path);
    if (e->columns_known)
        return OB_OK;
    if (!ob_edge_columns_chosen(draft) && e->rows == layout->columns)
        OB_TRY(ob_refuse_adjacency(draft, e->corner, layout->columns));
    if (!header_unsaid(e))
        return OB_OK;
    // Titles were told from the rows by having no numbers, which an edge without a weight hasn't either.
    if (e->named && layout->has_titles)
        return ob_fail(
            OB_BAD_INPUT,
            "%s: the lines above line %zu may be titles or edges; remove them if they are titles, or else %s",
            draft->path, layout->names ? layout->header_line : layout->first_line,
            draft->options ? "--set header=no" : "put a header that names source and target above them");
    // The header was told from the rows by their numbers, which some named nodes may be.
    if (layout->names && (doubts->several_headers || (e->named && layout->columns == 2)))
        return ob_refuse_header_doubt(draft->path, layout->header_line, "has words that could name nodes",
                                      draft->options);
    if (layout->names || e->rows < 2)
        return OB_OK;
    if (!e->named && first_counts_the_rest(e))
        return ob_refuse_header_doubt(draft->path, layout->first_line, "could count the nodes and the edges",
                                      draft->options);
    if ((e->named || doubts->numbered_header) && first_stands_alone(e))
        return ob_refuse_header_doubt(draft->path, layout->first_line, "has two nodes that don't occur again",
                                      draft->options);
    return OB_OK;
}

static ob_status read_edges(edge_list *e) {
    const ob_row *row = NULL;
    OB_TRY(ob_table_next(e->table, &row));
    if (row)
        OB_TRY(choose_columns(e, row));
    if (e->skips_header)
        OB_TRY(ob_table_next(e->table, &row));
    while (row) {
        OB_TRY(read_row(e, row));
        OB_TRY(ob_table_next(e->table, &row));
    }
    OB_TRY(ob_edge_ends_number(&e->ends, e->draft));
    return refuse_doubts(e);
}

ob_status ob_edge_list_read(ob_graph_draft *draft) {
    edge_list e = {.draft = draft, .columns = {0, 1}};
    OB_TRY(ob_table_open_edges(draft->path, draft->options, &e.table));
    const ob_status status = read_edges(&e);
    ob_edge_ends_free(&e.ends);
    ob_table_close(e.table);
    return status;
}
