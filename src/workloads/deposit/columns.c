#include "columns.h"

#include <offbench/columns.h>

#include <stdint.h>
#include <string.h>

static const char *const roles[] = {"x", "y", "vx", "vy"};

// Other names that can only mean x and y.
static const char *const eastings[] = {"lon", "long", "lng", "longitude", "east", "easting", NULL};
static const char *const northings[] = {"lat", "latitude", "north", "northing", NULL};

static size_t find(const ob_heading *h, const char *name, size_t *column) {
    return ob_heading_find(h, name, strlen(name), column);
}

// The column that has one of the names, or SIZE_MAX.
static size_t find_any(const ob_heading *h, const char *const *names) {
    size_t column = SIZE_MAX;
    while (*names && !find(h, *names, &column))
        names++;
    return column;
}

static ob_status parse_wanted(const ob_heading *h, const char *wanted, deposit_columns *columns) {
    columns->count = ob_columns_listed(wanted);
    if (columns->count != 2 && columns->count != 4)
        return ob_fail(OB_BAD_INPUT, "columns: '%s' must name two (x,y) or four (x,y,vx,vy)", wanted);
    return ob_heading_choose(h, wanted, columns->index);
}

// Adds the next two columns by name if both are there. One without the other is refused, not dropped.
static ob_status add_pair(const ob_heading *h, deposit_columns *columns) {
    size_t *index = &columns->index[columns->count];
    const char *const *names = &roles[columns->count];
    const size_t found[2] = {find(h, names[0], &index[0]), find(h, names[1], &index[1])};
    if (found[0] > 1 || found[1] > 1)
        return ob_heading_refuse_twins(h, index[found[1] > 1]);
    if (found[0] != found[1])
        return ob_fail(OB_BAD_INPUT, "%s: has a column %s but none named %s; choose with --set columns=%s",
                       h->path, names[found[1]], names[found[0]], columns->count ? "X,Y,VX,VY" : "X,Y");
    columns->count += 2 * found[0];
    return OB_OK;
}

// The unit of length that a column's name starts its unit with: "mm" of "vx [mm/s]". It may be empty.
static const char *length_unit(const char *name, size_t *bytes) {
    const char *unit = name + ob_column_stem_bytes(name);
    unit += strspn(unit, " [(/");
    *bytes = strcspn(unit, " ])/*.");
    return unit;
}

// A velocity is scaled as its position is, which is wrong for metres and mm/s.
static ob_status require_same_units(const ob_heading *h, const deposit_columns *columns) {
    for (size_t i = 2; i < columns->count; i++) {
        size_t bytes[2];
        const char *position = length_unit(h->names[columns->index[i - 2]], &bytes[0]);
        const char *velocity = length_unit(h->names[columns->index[i]], &bytes[1]);
        if (bytes[0] && bytes[1] && (bytes[0] != bytes[1] || strncmp(position, velocity, bytes[0]) != 0))
            return ob_fail(OB_BAD_INPUT,
                           "%s: columns %s and %s differ in their unit of length; convert one, or take the "
                           "numbers as they are with --set columns=x,y,vx,vy",
                           h->path, ob_heading_describe(h, columns->index[i - 2]).s,
                           ob_heading_describe(h, columns->index[i]).s);
    }
    return OB_OK;
}

// A cell that is empty in the first row may be a missing number, so its column isn't passed over.
static ob_status first_numeric(const ob_heading *h, const ob_table *table, const ob_row *row,
                               deposit_columns *columns) {
    size_t numeric = 0;
    for (size_t i = 0; i < h->count; i++)
        if ((ob_table_is_numeric(table, i) || (i < row->count && !row->cells[i][0])) && ++numeric <= 2)
            columns->index[numeric - 1] = i;
    if (numeric < 2)
        return ob_fail(OB_BAD_INPUT, "%s: line %zu has %s of numbers, and a particle needs x and y", h->path,
                       row->line, numeric ? "only one column" : "no column");
    if (ob_heading_is_named(h) &&
        (columns->index[0] != find_any(h, eastings) || columns->index[1] != find_any(h, northings)))
        return ob_fail(OB_BAD_INPUT,
                       "%s: has no columns named x and y; choose two with --set columns=X,Y, from %s",
                       h->path, ob_heading_list(h).s);
    if (numeric > 2 && !ob_heading_is_named(h) && ob_table_describe(table)->may_be_indexed)
        return ob_fail(OB_BAD_INPUT,
                       "%s: column 1 may number the rows, or be x; choose with --set columns=X,Y, from %s",
                       h->path, ob_heading_list(h).s);
    columns->count = 2;
    columns->guessed = true;
    ob_note("%s: x is column %s and y is column %s; --set columns=A,B takes others", h->path,
            ob_heading_describe(h, columns->index[0]).s, ob_heading_describe(h, columns->index[1]).s);
    return OB_OK;
}

// A comment that happens to have a word for each column is a remark, unless one of them names a coordinate.
static bool is_remark(const ob_heading *h, const ob_table *table) {
    static const char *const coordinates[] = {"x", "y", "vx", "vy", NULL};
    return !ob_table_describe(table)->names && find_any(h, coordinates) == SIZE_MAX &&
           find_any(h, eastings) == SIZE_MAX && find_any(h, northings) == SIZE_MAX;
}

ob_status deposit_choose_columns(const char *path, const ob_table *table, const ob_row *row,
                                 const char *wanted, deposit_columns *columns) {
    ob_heading h = ob_table_heading(path, table);
    *columns = (deposit_columns){0};
    if (strcmp(wanted, DEPOSIT_AUTO) != 0) {
        OB_TRY(parse_wanted(&h, wanted, columns));
    } else {
        h.names = is_remark(&h, table) ? NULL : h.names;
        OB_TRY(add_pair(&h, columns));
        if (!columns->count)
            OB_TRY(first_numeric(&h, table, row, columns));
    }
    if (columns->count == 4 || !h.names)
        return OB_OK;
    OB_TRY(add_pair(&h, columns));
    return require_same_units(&h, columns);
}

ob_status deposit_number_columns(const char *path, size_t rows, size_t width, const char *wanted,
                                 deposit_columns *columns) {
    const ob_heading h = {path, NULL, width, 0};
    *columns = (deposit_columns){.count = width, .index = {0, 1, 2, 3}};
    if (strcmp(wanted, DEPOSIT_AUTO) != 0)
        return parse_wanted(&h, wanted, columns);
    if (width != 2 && width != 4)
        return ob_fail(OB_BAD_INPUT,
                       "%s: the array is %zu×%zu; particles are N×2, or N×4 with velocities; choose "
                       "columns as in --set columns=1,2%s",
                       path, rows, width,
                       rows == 2 || rows == 4 ? ", or transpose it if each column is a particle" : "");
    if (width == 4)
        ob_note("%s: the four columns are taken as x, y, vx and vy; --set columns=1,2 takes only x and y",
                path);
    return OB_OK;
}
