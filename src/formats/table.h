// For a reader that knows more of its table than ob_table_open does, and so settles some doubts itself.
#ifndef OFFBENCH_IO_TABLE_H
#define OFFBENCH_IO_TABLE_H

#include "formats/dialect.h"

#include <offbench/table.h>

// As ob_table_open_with, but it accepts a first row of 0,1,2 and takes commas for delimiters.
ob_status ob_table_open_edges(const char *path, const ob_read_options *options, ob_table **table);

const ob_doubts *ob_table_doubts(const ob_table *table);

// The rows of empty cells after the last row, once ob_table_next has reached the end.
size_t ob_table_empty_rows_at_end(const ob_table *table);

// OB_BAD_INPUT: the row on `line` may be a header or data. `why` follows the line's number.
ob_status ob_refuse_header_doubt(const char *path, size_t line, const char *why,
                                 const ob_read_options *options);

#endif
