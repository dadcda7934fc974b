// Rows, names and numbers of a table whose dialect is known.
#include <offbench/table.h>

#include "formats/dialect.h"
#include "formats/dtype.h"
#include "formats/number.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { SHOWN_BYTES = 48 };

// Enough of a cell to name it in a message, after its row has gone.
typedef struct place {
    size_t line, column;
    char text[SHOWN_BYTES + sizeof "..."];
} place;

struct ob_table {
    ob_records records;
    ob_dialect dialect;
    ob_table_layout layout;
    ob_growable names; // the pointers, then their text
    ob_row row;
    bool row_waits; // opening reads the first row, to count the columns

    char mark;         // the decimal mark, once one is seen
    bool mark_settled; // whether some number shows that it doesn't separate thousands
    bool seen_unmarked;
    place first_marked;
};

static const char *cell_text(const ob_table *table, size_t column) {
    return column < table->row.count ? table->row.cells[column] : "";
}

static place locate(const ob_table *table, size_t column) {
    place at = {.line = table->row.line, .column = column + 1 + table->layout.indexed};
    const char *text = cell_text(table, column);
    size_t length = strnlen(text, SHOWN_BYTES);
    // Cut between UTF-8 characters, and keep control characters off the terminal.
    while (length > 0 && (text[length] & 0xC0) == 0x80)
        length--;
    for (size_t i = 0; i < length; i++)
        at.text[i] = (char)((unsigned char)text[i] < ' ' ? '?' : text[i]);
    if (text[length])
        memcpy(at.text + length, "...", sizeof "...");
    return at;
}

static ob_status reject_at(const ob_table *table, const place *at, const char *problem) {
    return ob_fail(OB_BAD_INPUT, "%s: line %zu, column %zu: \"%s\" %s", table->records.path, at->line,
                   at->column, at->text, problem);
}

ob_status ob_table_reject(const ob_table *table, size_t column, const char *problem) {
    const place at = locate(table, column);
    return reject_at(table, &at, problem);
}

static ob_status keep_names(ob_table *table) {
    const ob_records *records = &table->records;
    const size_t skipped = table->dialect.header_indexed;
    const size_t columns = records->width > skipped ? records->width - skipped : 0;
    OB_TRY(ob_growable_reserve(&table->names, columns * sizeof(char *) + records->storage.used_bytes,
                               records->path));
    const char **names = table->names.data;
    char *text = (char *)(names + columns);
    for (size_t i = 0; i < columns; i++) {
        names[i] = text;
        text = stpcpy(text, records->cells[skipped + i]) + 1;
    }
    table->layout.names = names;
    table->layout.columns = columns;
    return OB_OK;
}

// Leaves the row's line 0 at the end.
static ob_status read_row(ob_table *table) {
    ob_records *records = &table->records;
    size_t empty_rows = 0;
    for (;;) {
        OB_TRY(ob_records_next(records, table->dialect.delimiter));
        if (!records->line) {
            table->row = (ob_row){0};
            return OB_OK;
        }
        if (records->line == table->dialect.header_line)
            OB_TRY(keep_names(table));
        if (records->line < table->dialect.first_line)
            continue;
        if (records->width > 0)
            break;
        empty_rows++;
    }
    // Empty cells at the end count only as far as the table's columns reach.
    const size_t skipped = table->layout.indexed;
    const size_t full = table->layout.columns + skipped;
    const size_t within = records->count < full ? records->count : full;
    const size_t count = records->width > within ? records->width : within;
    table->row = (ob_row){records->line, count - skipped, records->cells + skipped, empty_rows};
    return OB_OK;
}

static ob_status start(const char *path, ob_table *table) {
    OB_TRY(ob_records_open(path, &table->records));
    OB_TRY(ob_dialect_detect(&table->records, &table->dialect));
    ob_table_layout *layout = &table->layout;
    layout->header_line = table->dialect.header_line;
    layout->has_titles = table->dialect.has_titles;
    layout->indexed = table->dialect.indexed;
    OB_TRY(read_row(table));
    table->row_waits = true;
    layout->first_line = table->row.line;
    if (!layout->names)
        layout->columns = table->row.count;
    return OB_OK;
}

ob_status ob_table_open(const char *path, ob_table **table) {
    *table = calloc(1, sizeof **table);
    if (!*table)
        return ob_fail(OB_TOO_BIG, "%s: can't allocate %zu bytes of host memory", path, sizeof **table);
    const ob_status status = start(path, *table);
    if (status != OB_OK) {
        ob_table_close(*table);
        *table = NULL;
    }
    return status;
}

void ob_table_close(ob_table *table) {
    if (!table)
        return;
    ob_records_close(&table->records);
    free(table->names.data);
    free(table);
}

const ob_table_layout *ob_table_describe(const ob_table *table) {
    return &table->layout;
}

// Where every mark could separate thousands, only the delimiter's usual decimal mark is believed.
static ob_status settle_mark(ob_table *table) {
    if (!table->mark || table->mark_settled)
        return OB_OK;
    const char delimiter = table->dialect.delimiter;
    const place *at = &table->first_marked;
    if (table->mark != (delimiter == ';' ? ',' : '.'))
        return reject_at(table, at,
                         "may have a thousands separator or a decimal mark; save without thousands "
                         "separators, or with other than 3 decimals");
    // Whole numbers beside them are what grouped digits would look like.
    if (table->seen_unmarked && delimiter != ',')
        ob_note("%s: line %zu, column %zu: \"%s\" is read as having decimals, not a thousands separator",
                table->records.path, at->line, at->column, at->text);
    table->mark_settled = true;
    return OB_OK;
}

ob_status ob_table_next(ob_table *table, const ob_row **row) {
    *row = NULL;
    if (!table->row_waits)
        OB_TRY(read_row(table));
    table->row_waits = false;
    if (!table->row.line)
        return settle_mark(table);
    *row = &table->row;
    return OB_OK;
}

ob_status ob_table_require_width(const ob_table *table) {
    const ob_table_layout *layout = &table->layout;
    const ob_row *row = &table->row;
    if (row->count == layout->columns)
        return OB_OK;
    const bool extra = row->count > layout->columns;
    const place at = locate(table, extra ? layout->columns : row->count);
    const size_t model = layout->names ? layout->header_line : layout->first_line;
    if (!extra)
        return ob_fail(OB_BAD_INPUT, "%s: line %zu, column %zu: the row ends early: line %zu has %zu columns",
                       table->records.path, at.line, at.column, model, layout->columns + layout->indexed);
    return ob_fail(OB_BAD_INPUT, "%s: line %zu, column %zu: \"%s\" is past the last column of line %zu%s",
                   table->records.path, at.line, at.column, at.text, model,
                   table->dialect.delimiter == ','
                       ? "; a decimal comma or a thousands separator would also split a number"
                       : "");
}

bool ob_table_is_numeric(const ob_table *table, size_t column) {
    return ob_cell_parse(cell_text(table, column)).kind >= OB_CELL_GROUPED;
}

static ob_status check_mark(ob_table *table, size_t column, const ob_cell *cell) {
    if (!table->mark) {
        table->mark = cell->mark;
        table->first_marked = locate(table, column);
    }
    if (cell->mark != table->mark) {
        const place at = locate(table, column);
        return ob_fail(OB_BAD_INPUT,
                       "%s: line %zu, column %zu: \"%s\" and \"%s\" on line %zu mix decimal marks, or one "
                       "has a thousands separator; use one mark and no separators",
                       table->records.path, at.line, at.column, at.text, table->first_marked.text,
                       table->first_marked.line);
    }
    if (!cell->ambiguous)
        table->mark_settled = true;
    return OB_OK;
}

static ob_cell parse_as(const char *text, ob_dtype type) {
    if (type.kind == 'b' && (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0))
        return (ob_cell){.kind = OB_CELL_NUMBER, .value = strcasecmp(text, "true") == 0};
    return type.kind == 'f' ? ob_cell_parse(text) : ob_cell_parse_long(text);
}

ob_status ob_table_value(ob_table *table, size_t column, ob_dtype type, void *element) {
    OB_TRY(ob_dtype_require(table->records.path, type));
    if (type.kind == 'V')
        return ob_table_reject(table, column, "can't be read as a record");
    if (column >= table->row.count && column < table->layout.columns)
        return ob_table_require_width(table);
    const ob_cell cell = parse_as(cell_text(table, column), type);
    switch (cell.kind) {
    case OB_CELL_EMPTY: return ob_table_reject(table, column, "is an empty cell, where a number is needed");
    case OB_CELL_WORD:
    case OB_CELL_SPOILT: return ob_table_reject(table, column, "is not a number");
    case OB_CELL_GROUPED:
        return ob_table_reject(table, column, "has thousands separators; save the numbers without them");
    case OB_CELL_HUGE: return ob_table_reject(table, column, "is too large for float64");
    case OB_CELL_NUMBER: break;
    }
    if (!ob_dtype_store(type, cell.value, element))
        return ob_table_reject(table, column, ob_dtype_misfit(type).s);
    table->seen_unmarked = table->seen_unmarked || !cell.mark;
    return cell.mark ? check_mark(table, column, &cell) : OB_OK;
}

ob_status ob_table_number(ob_table *table, size_t column, double *value) {
    return ob_table_value(table, column, ob_element_type(OB_FLOAT64), value);
}
