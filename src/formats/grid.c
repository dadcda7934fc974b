// A table in which every cell is a number, as an array of rank 2.
#include "formats/file.h"
#include "formats/formats.h"
#include "formats/table.h"

#include <stdlib.h>

typedef struct grid {
    const char *path;
    const ob_read_options *options;
    ob_table *table;
    ob_growable values; // owned through array->values
    ob_ndarray *array;
} grid;

static ob_status grow(grid *g, char **row) {
    const size_t row_bytes = g->array->shape[1] * g->array->type.bytes;
    OB_TRY(ob_growable_reserve(&g->values, row_bytes, g->path));
    g->array->values = g->values.data;
    *row = (char *)g->values.data + g->values.used_bytes;
    g->values.used_bytes += row_bytes;
    g->array->shape[0]++;
    return OB_OK;
}

static ob_status append_row(grid *g) {
    OB_TRY(ob_table_require_width(g->table));
    char *row = NULL;
    OB_TRY(grow(g, &row));
    const ob_dtype type = g->array->type;
    for (size_t column = 0; column < g->array->shape[1]; column++)
        OB_TRY(ob_table_value(g->table, column, type, row + column * type.bytes));
    return OB_OK;
}

// pandas writes NaN as an empty cell, and spreadsheets pad a table with them.
static ob_status refuse_empty(const grid *g, const char *where) {
    return ob_fail(OB_BAD_INPUT, "%s: %s, which may be missing values or padding; %s", g->path, where,
                   g->options ? "--set empty=nan keeps them as NaN, and empty=skip leaves them out"
                              : "write nan in them, or remove them");
}

// `line` is that of the next row, or 0 at the end.
static ob_status append_empty_rows(grid *g, size_t count, size_t line) {
    const ob_empty_cells empty = g->options ? g->options->empty : OB_EMPTY_UNSAID;
    if (count > 0 && empty == OB_EMPTY_UNSAID)
        return refuse_empty(g, line ? ob_format("above line %zu is a row of empty cells", line).s
                                    : "the last row has only empty cells");
    const ob_dtype type = g->array->type;
    for (size_t i = 0; i < count && empty == OB_EMPTY_NAN; i++) {
        char *row = NULL;
        OB_TRY(grow(g, &row));
        for (size_t column = 0; column < g->array->shape[1]; column++)
            if (!ob_dtype_store(type, NAN, row + column * type.bytes))
                return ob_fail(OB_BAD_INPUT, "%s: a row of empty cells %s", g->path, ob_dtype_misfit(type).s);
    }
    return OB_OK;
}

// These doubts change a grid's shape, and mean nothing to a reader that picks its columns.
static ob_status refuse_doubts(const grid *g) {
    const ob_doubts *doubts = ob_table_doubts(g->table);
    if (doubts->index)
        return ob_fail(OB_BAD_INPUT, "%s: column 1 may number the rows, or be data; %s", g->path,
                       g->options ? "--set index=yes leaves it out, and index=no keeps it"
                                  : "remove it, or save the array as .npy");
    return doubts->padding ? refuse_empty(g, "the last column has only empty cells") : OB_OK;
}

static ob_status read_rows(grid *g) {
    const ob_table_layout *layout = ob_table_describe(g->table);
    if (!layout->first_line || layout->columns == 0)
        return ob_fail(OB_BAD_INPUT, "%s: has no rows of numbers", g->path);
    OB_TRY(refuse_doubts(g));
    g->array->rank = 2;
    g->array->shape[1] = layout->columns;
    for (;;) {
        const ob_row *row;
        OB_TRY(ob_table_next(g->table, &row));
        if (!row)
            break;
        OB_TRY(append_empty_rows(g, row->empty_rows_before, row->line));
        OB_TRY(append_row(g));
    }
    OB_TRY(append_empty_rows(g, ob_table_empty_rows_at_end(g->table), 0));
    void *trimmed = realloc(g->array->values, g->values.used_bytes);
    if (trimmed)
        g->array->values = trimmed;
    // A grid has no use for names, so what was left out is said.
    if (layout->names || layout->has_titles)
        ob_note("%s: the numbers start on line %zu; the text above is taken as %s%s", g->path,
                layout->first_line, layout->names ? "a header" : "a title",
                layout->indexed ? ", and column 1 as row labels" : "");
    return OB_OK;
}

ob_status ob_grid_read(const char *path, const ob_read_options *options, ob_ndarray *array) {
    grid g = {.path = path, .options = options, .array = array};
    OB_TRY(ob_table_open_with(path, options, &g.table));
    const ob_status status = read_rows(&g);
    ob_table_close(g.table);
    return status;
}
