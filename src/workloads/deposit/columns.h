// Which of a file's columns hold x, y, vx and vy.
#ifndef DEPOSIT_COLUMNS_H
#define DEPOSIT_COLUMNS_H

#include <offbench/table.h>

// The value of `columns` and `domain` that leaves them to the file.
#define DEPOSIT_AUTO "auto"

typedef struct deposit_columns {
    size_t count; // 2, or 4 with velocities
    size_t index[4];
    bool guessed; // x and y are merely the first numeric columns of the first row
} deposit_columns;

// For a table at its first row. `wanted` is the parameter's text: names, or numbers counted from 1.
ob_status deposit_choose_columns(const char *path, const ob_table *table, const ob_row *row,
                                 const char *wanted, deposit_columns *columns);

// For an array, whose columns have no names.
ob_status deposit_number_columns(const char *path, size_t rows, size_t width, const char *wanted,
                                 deposit_columns *columns);

#endif
