#include "columns.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LIST_BYTES = 160 };

typedef struct heading {
    const char *path;
    const char *const *names; // or NULL
    size_t count;
    size_t before; // columns of row labels, which the user counts and the table doesn't
} heading;

typedef struct text {
    char s[LIST_BYTES];
} text;

static text describe(const heading *h, size_t column) {
    text t;
    if (h->names && h->names[column][0])
        (void)snprintf(t.s, sizeof t.s, "%zu (%.40s)", h->before + column + 1, h->names[column]);
    else
        (void)snprintf(t.s, sizeof t.s, "%zu", h->before + column + 1);
    return t;
}

// How many columns have the name, and the first of them. Letter case counts only where it tells two apart.
static size_t find_name(const heading *h, const char *name, size_t length, size_t *column) {
    size_t found = 0;
    for (int exact = 1; h->names && exact >= 0 && !found; exact--)
        for (size_t i = h->count; i-- > 0;)
            if ((exact ? strncmp : strncasecmp)(h->names[i], name, length) == 0 && !h->names[i][length]) {
                *column = i;
                found++;
            }
    return found;
}

static ob_status refuse_twins(const heading *h, size_t column) {
    return ob_fail(OB_BAD_INPUT,
                   "%s: column %s isn't the only one of that name; choose by number, as in --set "
                   "columns=1,2",
                   h->path, describe(h, column).s);
}

static ob_status find_wanted(const heading *h, const char *name, size_t length, size_t *column) {
    const size_t found = length ? find_name(h, name, length, column) : 0;
    if (found)
        return found == 1 ? OB_OK : refuse_twins(h, *column);
    const unsigned long number = strspn(name, "0123456789") == length ? strtoul(name, NULL, 10) : 0;
    if (number > h->before && number - h->before <= h->count) {
        *column = number - h->before - 1;
        return OB_OK;
    }
    text list = {""};
    for (size_t i = 0, used = 0; h->names && i < h->count && used < sizeof list.s; i++)
        used += (size_t)snprintf(list.s + used, sizeof list.s - used, "%s%s", i ? ", " : ": ", h->names[i]);
    return ob_fail(OB_BAD_INPUT, "%s: has no column '%.*s'; it has columns %zu to %zu%s", h->path,
                   (int)length, name, h->before + 1, h->before + h->count, list.s);
}

static ob_status parse_wanted(const heading *h, const char *wanted, deposit_columns *columns) {
    size_t count = 1;
    for (const char *c = wanted; *c; c++)
        count += *c == ',';
    if (count != 2 && count != 4)
        return ob_fail(OB_BAD_INPUT, "columns: '%s' must name two (x,y) or four (x,y,vx,vy)", wanted);
    columns->count = count;
    for (size_t i = 0; i < count; i++) {
        wanted += strspn(wanted, " ");
        const size_t whole = strcspn(wanted, ",");
        size_t length = whole;
        while (length && wanted[length - 1] == ' ')
            length--;
        OB_TRY(find_wanted(h, wanted, length, &columns->index[i]));
        wanted += whole + 1;
    }
    return OB_OK;
}

// Adds the two columns with these names if both are there. One without the other is refused, not dropped.
static ob_status add_pair(const heading *h, const char *first, const char *second, deposit_columns *columns) {
    size_t *index = &columns->index[columns->count];
    const size_t found[2] = {find_name(h, first, strlen(first), &index[0]),
                             find_name(h, second, strlen(second), &index[1])};
    if (found[0] > 1 || found[1] > 1)
        return refuse_twins(h, index[found[1] > 1]);
    if (found[0] != found[1])
        return ob_fail(OB_BAD_INPUT, "%s: has a column %s but none named %s; choose with --set columns=%s",
                       h->path, found[0] ? first : second, found[0] ? second : first,
                       columns->count ? "X,Y,VX,VY" : "X,Y");
    columns->count += 2 * found[0];
    return OB_OK;
}

// A cell that is empty in the first row may be a missing number, so its column isn't passed over.
static ob_status first_numeric(const heading *h, const ob_table *table, const ob_row *row,
                               deposit_columns *columns) {
    for (size_t i = 0; i < h->count && columns->count < 2; i++)
        if (ob_table_is_numeric(table, i) || (i < row->count && !row->cells[i][0]))
            columns->index[columns->count++] = i;
    if (columns->count < 2)
        return ob_fail(OB_BAD_INPUT, "%s: line %zu has %s of numbers, and a particle needs x and y", h->path,
                       row->line, columns->count ? "only one column" : "no column");
    ob_note("%s: x is column %s and y is column %s; --set columns=A,B takes others", h->path,
            describe(h, columns->index[0]).s, describe(h, columns->index[1]).s);
    return OB_OK;
}

ob_status deposit_choose_columns(const char *path, const ob_table *table, const ob_row *row,
                                 const char *wanted, deposit_columns *columns) {
    const ob_table_layout *layout = ob_table_describe(table);
    const heading h = {path, layout->names, layout->columns, layout->indexed};
    *columns = (deposit_columns){0};
    if (strcmp(wanted, DEPOSIT_AUTO) != 0) {
        OB_TRY(parse_wanted(&h, wanted, columns));
    } else {
        OB_TRY(add_pair(&h, "x", "y", columns));
        if (!columns->count) {
            OB_TRY(first_numeric(&h, table, row, columns));
            columns->guessed = true;
        }
    }
    return columns->count == 2 ? add_pair(&h, "vx", "vy", columns) : OB_OK;
}

ob_status deposit_number_columns(const char *path, size_t rows, size_t width, const char *wanted,
                                 deposit_columns *columns) {
    const heading h = {path, NULL, width, 0};
    *columns = (deposit_columns){.count = width, .index = {0, 1, 2, 3}};
    if (strcmp(wanted, DEPOSIT_AUTO) != 0)
        return parse_wanted(&h, wanted, columns);
    if (width != 2 && width != 4)
        return ob_fail(
            OB_BAD_INPUT, "%s: the array is %zu×%zu; particles are N×2, or N×4 with velocities; %s", path,
            rows, width, rows == 2 || rows == 4 ? "transpose it" : "choose columns as in --set columns=1,2");
    return OB_OK;
}
