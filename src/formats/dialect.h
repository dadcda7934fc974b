// Works out a table's delimiter, header and first row from its first lines.
#ifndef OFFBENCH_IO_DIALECT_H
#define OFFBENCH_IO_DIALECT_H

#include "formats/records.h"

typedef struct ob_dialect {
    char delimiter;
    size_t header_line;  // or 0
    size_t first_line;   // where the rows start
    bool has_titles;     // whether lines other than the header are skipped above that
    bool indexed;        // whether each row starts with a label
    bool header_indexed; // whether the header has an empty cell above the labels
} ob_dialect;

// Leaves `records` rewound. A line that could be a mistyped row counts as a row, so that it is reported.
ob_status ob_dialect_detect(ob_records *records, ob_dialect *dialect);

#endif
