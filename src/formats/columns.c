#include <offbench/columns.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char digits[] = "0123456789";

ob_heading ob_table_heading(const char *path, const ob_table *table) {
    const ob_table_layout *layout = ob_table_describe(table);
    return (ob_heading){path, layout->names ? layout->names : layout->comment_names, layout->columns,
                        layout->indexed};
}

bool ob_heading_is_named(const ob_heading *h) {
    for (size_t i = 0; h->names && i < h->count; i++) {
        const char *number = h->names[i] + (*h->names[i] == 'V' && h->names[i][1]);
        if (number[strspn(number, digits)])
            return true;
    }
    return false;
}

size_t ob_column_stem_bytes(const char *name) {
    size_t length = strcspn(name, "[(/");
    while (length > 0 && name[length - 1] == ' ')
        length--;
    return length;
}

size_t ob_heading_find(const ob_heading *h, const char *name, size_t length, size_t *column) {
    size_t found = 0;
    for (int pass = 0; h->names && length && pass < 4 && !found; pass++)
        for (size_t i = h->count; i-- > 0;)
            if ((pass < 2 ? strlen : ob_column_stem_bytes)(h->names[i]) == length &&
                (pass % 2 ? strncasecmp : strncmp)(h->names[i], name, length) == 0) {
                *column = i;
                found++;
            }
    return found;
}

// A message may be cut short, but keeps control characters off the terminal.
static ob_column_text printable(ob_column_text text) {
    for (char *at = text.s; *at; at++)
        if ((unsigned char)*at < ' ' || *at == '\x7F')
            *at = '?';
    return text;
}

ob_column_text ob_heading_describe(const ob_heading *h, size_t column) {
    ob_column_text t;
    if (h->names && h->names[column][0])
        (void)snprintf(t.s, sizeof t.s, "%zu (%.40s)", h->before + column + 1, h->names[column]);
    else
        (void)snprintf(t.s, sizeof t.s, "%zu", h->before + column + 1);
    return printable(t);
}

ob_column_text ob_heading_list(const ob_heading *h) {
    ob_column_text t;
    size_t used =
        (size_t)snprintf(t.s, sizeof t.s, "columns %zu to %zu", h->before + 1, h->before + h->count);
    for (size_t i = 0; h->names && i < h->count && used < sizeof t.s; i++)
        used += (size_t)snprintf(t.s + used, sizeof t.s - used, "%s%s", i ? ", " : ": ", h->names[i]);
    return printable(t);
}

ob_status ob_heading_refuse_twins(const ob_heading *h, size_t column) {
    return ob_fail(OB_BAD_INPUT,
                   "%s: column %s isn't the only one of that name; choose by number, as in --set columns=1,2",
                   h->path, ob_heading_describe(h, column).s);
}

static ob_status find_wanted(const ob_heading *h, const char *name, size_t length, size_t *column) {
    const size_t found = ob_heading_find(h, name, length, column);
    const unsigned long number = strspn(name, digits) == length ? strtoul(name, NULL, 10) : 0;
    const bool in_range = number > h->before && number - h->before <= h->count;
    // Under a header of bare numbers, 1,2 still means the first two columns.
    if (found == 1 && !(in_range && h->before == 0 && !ob_heading_is_named(h)))
        return OB_OK;
    if (in_range) {
        *column = number - h->before - 1;
        return OB_OK;
    }
    if (found)
        return ob_heading_refuse_twins(h, *column);
    return ob_fail(OB_BAD_INPUT, "%s: has no column '%.*s'; it has %s", h->path, (int)length, name,
                   ob_heading_list(h).s);
}

size_t ob_columns_listed(const char *wanted) {
    size_t count = 1;
    for (const char *c = wanted; *c; c++)
        count += *c == ',';
    return count;
}

ob_status ob_heading_choose(const ob_heading *h, const char *wanted, size_t *columns) {
    for (size_t i = 0, count = ob_columns_listed(wanted); i < count; i++) {
        wanted += strspn(wanted, " ");
        const size_t whole = strcspn(wanted, ",");
        size_t length = whole;
        while (length && wanted[length - 1] == ' ')
            length--;
        OB_TRY(find_wanted(h, wanted, length, &columns[i]));
        wanted += whole + 1;
    }
    return OB_OK;
}
