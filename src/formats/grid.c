// A table in which every cell is a number, as an array of rank 2.
#include "formats/file.h"
#include "formats/formats.h"
#include <offbench/table.h>

#include <stdlib.h>

static ob_status append_row(ob_table *table, const char *path, ob_growable *values, ob_ndarray *array) {
    OB_TRY(ob_table_require_width(table));
    const size_t width = array->shape[1];
    const size_t row_bytes = width * array->type.bytes;
    OB_TRY(ob_growable_reserve(values, row_bytes, path));
    array->values = values->data;
    for (size_t column = 0; column < width; column++)
        OB_TRY(ob_table_value(table, column, array->type,
                              ob_ndarray_at(array, array->shape[0] * width + column)));
    values->used_bytes += row_bytes;
    array->shape[0]++;
    return OB_OK;
}

// pandas heads a frame without column names "0,1,2", which could as well be data.
static bool starts_by_counting(const ob_ndarray *array) {
    for (size_t column = 0; column < array->shape[1]; column++)
        if (ob_item_value(ob_ndarray_at(array, column),
                          &(ob_item_type){array->type.kind, array->type.bytes, false}) != (long double)column)
            return false;
    return array->shape[0] > 1 && array->shape[1] > 1;
}

// A grid has no use for names, so all that was left out or in doubt is said.
static void note_choices(const char *path, const ob_table_layout *layout, size_t gap_line,
                         const ob_ndarray *array) {
    if (layout->names || layout->has_titles)
        ob_note("%s: the numbers start on line %zu; the text above is taken as %s%s", path,
                layout->first_line, layout->names ? "a header" : "a title",
                layout->indexed ? ", and column 1 as row labels" : "");
    else if (starts_by_counting(array))
        ob_note("%s: line %zu counts from 0 and is read as data; if it is a header, start it with #", path,
                layout->first_line);
    if (gap_line)
        ob_note("%s: rows of empty cells are skipped, the first above line %zu", path, gap_line);
}

static ob_status read_rows(ob_table *table, const char *path, ob_ndarray *array) {
    const ob_table_layout *layout = ob_table_describe(table);
    array->rank = 2;
    array->shape[1] = layout->columns;
    ob_growable values = {0}; // owned through array->values
    size_t gap_line = 0;
    for (;;) {
        const ob_row *row;
        OB_TRY(ob_table_next(table, &row));
        if (!row)
            break;
        if (row->empty_rows_before && array->shape[0] && !gap_line)
            gap_line = row->line;
        OB_TRY(append_row(table, path, &values, array));
    }
    if (values.used_bytes == 0)
        return ob_fail(OB_BAD_INPUT, "%s: has no rows of numbers", path);
    void *trimmed = realloc(array->values, values.used_bytes);
    if (trimmed)
        array->values = trimmed;
    note_choices(path, layout, gap_line, array);
    return OB_OK;
}

ob_status ob_grid_read(const char *path, const ob_read_options *options, ob_ndarray *array) {
    (void)options;
    ob_table *table;
    OB_TRY(ob_table_open(path, &table));
    const ob_status status = read_rows(table, path, array);
    ob_table_close(table);
    return status;
}
