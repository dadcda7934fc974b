// Rows, names and numbers of a table whose dialect is known.
#include "formats/table.h"

#include "formats/dtype.h"
#include "formats/number.h"

#include <math.h>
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
    const ob_read_options *options; // or NULL
    ob_records records;
    ob_dialect dialect;
    ob_table_layout layout;
    ob_growable names; // the pointers, then their text
    ob_row row;
    bool row_waits; // opening reads the first row, to pass the header
    size_t rows_read;
    double rows_declared; // on the dialect's count line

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
    ob_records *records = &table->records;
    if (records->width > table->layout.columns + table->dialect.header_indexed)
        ob_records_join_units(records);
    if (strncmp(records->cells[0], "//", 2) == 0) // as CloudCompare marks its header
        records->cells[0] += 2;
    OB_TRY(ob_records_keep(records, table->dialect.header_indexed, &table->names));
    table->layout.names = table->names.data;
    return OB_OK;
}

// Leaves the row's line 0 at the end.
static ob_status read_row(ob_table *table) {
    ob_records *records = &table->records;
    const ob_dialect *dialect = &table->dialect;
    // Empty rows among titles belong to those.
    const bool titled = dialect->has_titles || dialect->header_line;
    size_t empty_rows = 0;
    for (;;) {
        OB_TRY(ob_records_next(records, dialect->delimiter));
        if (!records->line) {
            table->row = (ob_row){.empty_rows_before = empty_rows};
            return OB_OK;
        }
        if (records->line == dialect->header_line)
            OB_TRY(keep_names(table));
        else if (records->line == dialect->count_line)
            table->rows_declared = (double)ob_cell_parse(records->cells[0]).value;
        else if (records->width == 0)
            empty_rows += !titled || records->line >= dialect->first_line;
        else if (records->line >= dialect->first_line)
            break;
    }
    // Empty cells at the end count only as far as the table's columns reach.
    const size_t skipped = table->layout.indexed;
    const size_t within = records->count < dialect->cells ? records->count : dialect->cells;
    const size_t count = records->width > within ? records->width : within;
    table->row = (ob_row){records->line, count - skipped, records->cells + skipped, empty_rows};
    table->rows_read++;
    return OB_OK;
}

ob_status ob_refuse_header_doubt(const char *path, size_t line, const char *why,
                                 const ob_read_options *options) {
    return ob_fail(OB_BAD_INPUT, "%s: line %zu %s, so it may be a header or data; %s", path, line, why,
                   options ? "--set header=yes takes it as a header, and header=no as data"
                           : "remove it if it is a header, or else put a line of column names above it");
}

static ob_status refuse_doubts(const ob_table *table) {
    const char *path = table->records.path;
    const ob_doubts *doubts = &table->dialect.doubts;
    const size_t line = table->dialect.first_line, split = doubts->split_columns;
    if (split)
        return ob_fail(
            OB_BAD_INPUT,
            "%s: from line %zu the commas may be decimal marks, since the line above has %zu %s for %zu "
            "columns; if they are, %s; if not, %s",
            path, line, split, split == 1 ? "name" : "names", 2 * split,
            table->options && split == 1 ? "--set decimal=comma" : "save with decimal points",
            table->options ? "--set decimal=point" : "remove that line");
    if (doubts->numbered_header)
        return ob_refuse_header_doubt(path, line, "counts from 0, as pandas numbers its columns",
                                      table->options);
    if (doubts->empty_corner)
        return ob_refuse_header_doubt(path, line, "starts with an empty cell", table->options);
    return OB_OK;
}

static ob_status start(const char *path, bool edges, ob_table *table) {
    ob_records *records = &table->records;
    ob_dialect *dialect = &table->dialect;
    const ob_read_options said = table->options ? *table->options : (ob_read_options){0};
    OB_TRY(ob_records_open(path, records));
    if (ob_records_are_matrix_market(records) || ob_has_format(path, ".mtx"))
        return ob_fail(
            OB_BAD_INPUT,
            "%s: is a Matrix Market file, which is read only as a graph; save the matrix's rows as "
            ".npy or .csv",
            path);
    OB_TRY(ob_dialect_detect(records, &said, edges, dialect));
    OB_TRY(ob_comments_refuse_rows(records, dialect, table->options));
    if (!edges)
        OB_TRY(refuse_doubts(table));
    if (!dialect->header_line && said.comments != OB_NO)
        OB_TRY(ob_comments_find_names(records, dialect, &table->names));
    table->layout = (ob_table_layout){.columns = dialect->cells - (dialect->cells && dialect->indexed),
                                      .header_line = dialect->header_line,
                                      .has_titles = dialect->has_titles,
                                      .indexed = dialect->indexed,
                                      .may_be_indexed = dialect->doubts.index,
                                      .comment_names = table->names.data};
    table->mark_settled = said.decimal != OB_DECIMAL_UNSAID;
    if (table->mark_settled)
        table->mark = said.decimal == OB_DECIMAL_POINT ? '.' : ',';
    OB_TRY(read_row(table));
    table->row_waits = true;
    table->layout.first_line = table->row.line;
    return OB_OK;
}

static ob_status open_table(const char *path, const ob_read_options *options, bool edges, ob_table **table) {
    *table = calloc(1, sizeof **table);
    if (!*table)
        return ob_fail(OB_TOO_BIG, "%s: can't allocate %zu bytes of host memory", path, sizeof **table);
    (*table)->options = options;
    const ob_status status = start(path, edges, *table);
    if (status != OB_OK) {
        ob_table_close(*table);
        *table = NULL;
    }
    return status;
}

ob_status ob_table_open(const char *path, ob_table **table) {
    return open_table(path, NULL, false, table);
}

ob_status ob_table_open_with(const char *path, const ob_read_options *options, ob_table **table) {
    return open_table(path, options, false, table);
}

ob_status ob_table_open_edges(const char *path, const ob_read_options *options, ob_table **table) {
    return open_table(path, options, true, table);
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

const ob_doubts *ob_table_doubts(const ob_table *table) {
    return &table->dialect.doubts;
}

size_t ob_table_empty_rows_at_end(const ob_table *table) {
    return table->row.empty_rows_before;
}

// Where every mark could separate thousands, only the delimiter's usual decimal mark is believed, and not
// beside whole numbers, which is how grouped digits would look.
static ob_status settle_mark(const ob_table *table) {
    const char delimiter = table->dialect.delimiter;
    const bool usual = table->mark == (delimiter == ';' ? ',' : '.');
    if (!table->mark || table->mark_settled || (usual && (!table->seen_unmarked || delimiter == ',')))
        return OB_OK;
    const ob_text decimals = table->options
                                 ? ob_format("--set decimal=%s", table->mark == '.' ? "point" : "comma")
                                 : ob_format("add a 0 to its end");
    return reject_at(table, &table->first_marked,
                     ob_format("may have a thousands separator or a decimal mark; save without thousands "
                               "separators, or if these are decimals, %s",
                               decimals.s)
                         .s);
}

static ob_status finish(const ob_table *table) {
    if (table->dialect.count_line && table->rows_declared != (double)table->rows_read)
        return ob_fail(
            OB_BAD_INPUT,
            "%s: line %zu has only the number %.0f, and %zu longer rows follow; if it is neither a "
            "row nor their number, remove it",
            table->records.path, table->dialect.count_line, table->rows_declared, table->rows_read);
    return settle_mark(table);
}

ob_status ob_table_next(ob_table *table, const ob_row **row) {
    *row = NULL;
    if (!table->row_waits)
        OB_TRY(read_row(table));
    table->row_waits = false;
    if (!table->row.line)
        return finish(table);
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
    if (cell->mark != table->mark && !table->first_marked.line)
        return ob_table_reject(table, column,
                               "has a thousands separator, or another decimal mark than `decimal` says");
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
    if (column >= table->row.count)
        return ob_table_reject(table, column, "is past the last column");
    const ob_cell cell = parse_as(cell_text(table, column), type);
    switch (cell.kind) {
    case OB_CELL_EMPTY:
    case OB_CELL_MISSING:
        return ob_dtype_store(type, NAN, element)
                   ? OB_OK
                   : ob_table_reject(table, column, "is missing, where a whole number is needed");
    case OB_CELL_WORD:
    case OB_CELL_SPOILT: return ob_table_reject(table, column, "is not a number");
    case OB_CELL_GROUPED:
        return ob_table_reject(table, column, "has thousands separators; save the numbers without them");
    case OB_CELL_HUGE: return ob_table_reject(table, column, "is too large for float64");
    case OB_CELL_NUMBER: break;
    }
    if (!ob_dtype_store(type, cell.value, element))
        return ob_table_reject(table, column, ob_dtype_misfit(type).s);
    table->seen_unmarked = table->seen_unmarked || (!cell.mark && isfinite(cell.value));
    return cell.mark ? check_mark(table, column, &cell) : OB_OK;
}

ob_status ob_table_number(ob_table *table, size_t column, double *value) {
    return ob_table_value(table, column, ob_element_type(OB_FLOAT64), value);
}
