// What one cell of a table holds.
#ifndef OFFBENCH_IO_NUMBER_H
#define OFFBENCH_IO_NUMBER_H

#include <stdbool.h>

typedef enum ob_cell_kind {
    OB_CELL_EMPTY,
    OB_CELL_WORD,    // could be a name or a title
    OB_CELL_SPOILT,  // stands where a number was meant: 1.2x, 5%, #DIV/0!
    OB_CELL_MISSING, // says that there is no value: NA
    OB_CELL_GROUPED, // has thousands separators: 1,234.5
    OB_CELL_HUGE,    // beyond float64
    OB_CELL_NUMBER,
} ob_cell_kind;

typedef struct ob_cell {
    ob_cell_kind kind;
    // For a number:
    long double value;
    char mark;      // its decimal mark, '.' or ',', or 0
    bool ambiguous; // whether that mark could separate thousands instead: 1,234
} ob_cell;

// `text` has no spaces round it. Needs the C locale's LC_NUMERIC.
ob_cell ob_cell_parse(const char *text);

// The same, but `value` has a long double's precision, and so every digit of a 64-bit integer.
ob_cell ob_cell_parse_long(const char *text);

#endif
