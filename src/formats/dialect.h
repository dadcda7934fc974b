// Works out a table's delimiter, header and first row from its first lines, and what they leave in doubt.
//
// It samples the first 200 lines that aren't blank or comments, or fewer if those pass 1 MiB.
// - The header is the last line above the numbers that has a cell for each column and no number, and may
//   start with //. Lines above it are titles.
// - Without a header, a title is a line with no number, or one of another length than the rows and at least
//   half words. Any other line is a row, so `1,2x,3` at the top is an error. With header=no, every line but a
//   comment is a row.
// - A lone whole number above longer rows, as in a point cloud, must be the number of rows, and is skipped.
// - A first column may be an index if it is named `Unnamed: 0`; or if it counts up from 0 or 1, under a name
//   such as `index`, under a header that is one name short, or beside columns of decimals.
#ifndef OFFBENCH_IO_DIALECT_H
#define OFFBENCH_IO_DIALECT_H

#include "formats/records.h"

// Second meanings that the first lines have, and that the user's options don't rule out.
typedef struct ob_doubts {
    bool numbered_header; // the first row is 0,1,2, as pandas heads a frame without column names
    bool empty_corner;    // the first row starts with an empty cell, as a header over row labels does
    size_t split_columns; // if not 0, how many columns there are if the commas are decimal marks
    bool index;           // the first column seems to number the rows
    bool padding;         // every row ends in an empty cell
    bool several_headers; // more than one line above the numbers could be the header
} ob_doubts;

typedef struct ob_dialect {
    char delimiter;
    size_t header_line;  // or 0
    size_t first_line;   // where the rows start
    size_t count_line;   // a lone whole number above wider rows, which must be how many they are; or 0
    size_t cells;        // in a row, its label included; 0 if there are no rows
    bool has_titles;     // whether lines other than the header are skipped above the rows
    bool indexed;        // whether each row starts with a label
    bool header_indexed; // whether the header has a cell above the labels
    bool has_numbers;
    bool starts_with_text; // whether the first cell of the first row is text
    ob_doubts doubts;
} ob_dialect;

// Leaves `records` rewound. A line that could be a mistyped row counts as a row, so that it is reported.
// `edges` says that the table is an edge list, which may have no numbers at all.
ob_status ob_dialect_detect(ob_records *records, const ob_read_options *said, bool edges,
                            ob_dialect *dialect);

// The rest are in comments.c, and also leave `records` rewound. `options` is as ob_table_open_with got it.

// Fails if a comment could as well be a row whose first cell starts with # or %, as a colour does.
ob_status ob_comments_refuse_rows(ob_records *records, const ob_dialect *dialect,
                                  const ob_read_options *options);

// Finds the last comment above the rows that has a distinct name for each column. If there is one, `names`
// gets them as ob_records_keep leaves them.
ob_status ob_comments_find_names(ob_records *records, const ob_dialect *dialect, ob_growable *names);

#endif
