// Picks columns of a table or an array by name or by number. Columns count from 0 here, and from 1 for users.
#ifndef OFFBENCH_COLUMNS_H
#define OFFBENCH_COLUMNS_H

#include <offbench/table.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ob_heading {
    const char *path;
    const char *const *names; // or NULL
    size_t count;
    size_t before; // columns of row labels, which the user counts and the table doesn't
} ob_heading;

// A table's heading. It has the names from a comment if there is no header.
ob_heading ob_table_heading(const char *path, const ob_table *table);

// Whether the names say more than the columns' numbers do, as pandas' 0,1,2 and R's V1,V2,V3 don't.
bool ob_heading_is_named(const ob_heading *heading);

// The length of a column's name without the unit that may follow it: "x [m]", "x (m)" or "x/m".
size_t ob_column_stem_bytes(const char *name);

// How many columns have the name of `length` bytes, and the first of them. Letter case and units count only
// where they tell two apart.
size_t ob_heading_find(const ob_heading *heading, const char *name, size_t length, size_t *column);

// Refuses a column that shares its name with another.
ob_status ob_heading_refuse_twins(const ob_heading *heading, size_t column);

// How many columns a `columns` parameter lists.
size_t ob_columns_listed(const char *wanted);

// Finds each of them, by name or else by number.
ob_status ob_heading_choose(const ob_heading *heading, const char *wanted, size_t *columns);

// For messages, by value.
typedef struct ob_column_text {
    char s[160];
} ob_column_text;

// "3 (lon)".
ob_column_text ob_heading_describe(const ob_heading *heading, size_t column);

// "columns 1 to 3: id, lon, lat".
ob_column_text ob_heading_list(const ob_heading *heading);

#ifdef __cplusplus
}
#endif
#endif
