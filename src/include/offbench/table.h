// A text table, one row at a time: time is linear in the file's size, and memory in its longest row.
//
//     ob_table *table;
//     OB_TRY(ob_table_open(path, &table));
//     const ob_row *row;
//     ob_status status;
//     while ((status = ob_table_next(table, &row)) == OB_OK && row)
//         ... ob_table_number(table, column, &value) ...
//     ob_table_close(table);
//
// Columns count from 0 and leave out a column of row labels. Messages count as the file does, from 1.
#ifndef OFFBENCH_TABLE_H
#define OFFBENCH_TABLE_H

#include <offbench/ndarray.h>

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ob_table ob_table;

typedef struct ob_table_layout {
    size_t columns;           // of the header, or else of the first row; 0 if there are no rows
    const char *const *names; // one for each column, or NULL. A table without any number has no header.
    size_t header_line;       // or 0
    size_t first_line;        // of the first row
    bool has_titles;          // whether other text above the rows was skipped, comments apart
    bool indexed;             // whether a column of row labels is left out
    bool may_be_indexed;      // whether column 0 seems to number the rows, and so may not be data
    // Without a header: one word for each column from a comment above the rows, as numpy.savetxt writes; or
    // NULL. They may be a mere remark, so believe them only if you know them.
    const char *const *comment_names;
} ob_table_layout;

typedef struct ob_row {
    size_t line;
    size_t count;             // differs from the layout's columns only in a ragged row
    const char *const *cells; // unquoted and trimmed
    size_t empty_rows_before; // rows of nothing but delimiters, skipped since the previous row
} ob_row;

// `path` must outlive the table, as must `options`, which may be NULL. On failure there is nothing to close.
ob_status ob_table_open(const char *path, ob_table **table);
ob_status ob_table_open_with(const char *path, const ob_read_options *options, ob_table **table);
void ob_table_close(ob_table *table);

const ob_table_layout *ob_table_describe(const ob_table *table);

// Gives the next row, valid until the next call, or NULL at the end. Read to the end before trusting the
// numbers: that call fails if nothing in the table settled what a number such as 1,234 means.
ob_status ob_table_next(ob_table *table, const ob_row **row);

// The rest are about the current row.

// Fails if the row is ragged. A format whose rows may differ in length leaves this out.
ob_status ob_table_require_width(const ob_table *table);

// Whether the cell holds a number, or one that is badly written. For choosing columns; sets no message.
bool ob_table_is_numeric(const ob_table *table, size_t column);

// The cell's value, which may be infinite, or NaN as for an empty cell or NA. All cells converted must share
// one decimal mark.
ob_status ob_table_number(ob_table *table, size_t column, double *value);

// The same, stored in `element` as `type`, which isn't a record. Integers keep all 64 bits, and refuse any
// value that they don't hold exactly. Bool also takes true and false, in any letter case.
ob_status ob_table_value(ob_table *table, size_t column, ob_dtype type, void *element);

// OB_BAD_INPUT, with the file, line, column and the cell's text followed by `problem` ("is negative").
ob_status ob_table_reject(const ob_table *table, size_t column, const char *problem);

#ifdef __cplusplus
}
#endif
#endif
