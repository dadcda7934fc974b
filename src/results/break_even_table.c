// The break-evens, as `run` prints them.
#include "results/break_evens.h"

#include "core/json.h"
#include "results/lines.h"
#include "results/terminal.h"

#include <stdio.h>

enum { PLACE_WIDTH = 18 };

// The value from which the GPU wins for good.
static ob_text cell_text(const json_t *entry) {
    const json_t *crossings = json_object_get(entry, "crossings");
    const json_t *last = json_array_get(crossings, json_array_size(crossings) - 1);
    const json_t *below = json_object_get(last, "below"), *above = json_object_get(last, "above");
    if (ob_is(entry, "outcome", "always"))
        return ob_format("%s", ob_text_at(json_object_get(entry, "first_win"), "text"));
    if (!last)
        return ob_format("%s", ob_text_at(entry, "outcome"));
    if (ob_is(last, "to", "cpu"))
        return ob_format("up to %s", ob_text_at(below, "text"));
    if (ob_real_at(above, "at") == ob_real_at(below, "at") + 1)
        return ob_format("%s", ob_text_at(above, "text"));
    return ob_format("%s–%s", ob_text_at(below, "text"), ob_text_at(above, "text"));
}

static void print_table(const char *axis, json_t *rows) {
    printf("  %-*s", PLACE_WIDTH, ob_format("%s it needs", axis).s);
    for (int column = 0; column < OB_COLUMNS; column++)
        ob_print_cell(ob_headings[column], OB_CELL_WIDTH);
    printf("\n");
    const char *size = NULL;
    json_t *row = NULL;
    json_object_foreach(rows, size, row) {
        printf("  ");
        ob_print_cell(size, -PLACE_WIDTH);
        for (int column = 0; column < OB_COLUMNS; column++)
            ob_print_cell(cell_text(ob_cell_at(row, column)).s, OB_CELL_WIDTH);
        printf("\n");
    }
}

// The lines that differ only in their axes.
static ob_text family_of(const ob_results *results, const json_t *entry) {
    json_auto_t *bare = json_deep_copy(entry);
    json_t *axes = ob_axes_of(results->context, ob_text_at(entry, "workload")), *names = NULL;
    const char *axis = NULL;
    json_object_foreach(axes, axis, names) {
        json_object_set_new(bare, "params", ob_params_without(json_object_get(bare, "params"), names));
    }
    return ob_point_title(bare);
}

static const json_t *size_names(const ob_results *results, const json_t *entry) {
    return json_object_get(ob_axes_of(results->context, ob_text_at(entry, "workload")), "size");
}

static double size_of(const ob_results *results, const json_t *entry) {
    return ob_place_on(size_names(results, entry), json_object_get(entry, "params"));
}

// The lines along the size have none, and so come first.
static json_t *list_by_size(const ob_results *results) {
    json_t *sorted = json_array(), *entry = NULL;
    size_t i = 0;
    json_array_foreach(results->break_evens, i, entry) {
        size_t place = i;
        while (place > 0 && size_of(results, json_array_get(sorted, place - 1)) > size_of(results, entry))
            place--;
        json_array_insert(sorted, place, entry);
    }
    return sorted;
}

void ob_print_break_evens(const ob_results *results) {
    json_auto_t *families = json_object(), *entries = list_by_size(results);
    size_t i = 0;
    json_t *entry = NULL, *family = NULL, *rows = NULL;
    json_array_foreach(entries, i, entry) {
        rows = ob_json_section(ob_json_section(families, family_of(results, entry).s),
                               ob_text_at(entry, "axis"));
        const ob_text name = ob_is(entry, "axis", "size") ? (ob_text){""}
                                                          : ob_place_text(size_names(results, entry),
                                                                          json_object_get(entry, "params"));
        ob_set_cell(ob_json_section(rows, name.s), entry);
    }
    const char *title = NULL, *axis = NULL;
    json_object_foreach(families, title, family) {
        printf("\n%sWhere the GPU wins: %s%s\n", ob_bold(true), title, ob_bold(false));
        for (int column = 0; column < OB_COLUMNS; column++) {
            const json_t *line = ob_cell_at(json_object_get(json_object_get(family, "size"), ""), column);
            const char *repayment = ob_text_at(json_object_get(line, "repayment"), "reason");
            if (line)
                printf("  %s: %s%s%s\n", ob_setting_text(line).s, ob_text_at(line, "reason"),
                       *repayment ? " " : "", repayment);
        }
        json_object_foreach(family, axis, rows) {
            if (strcmp(axis, "size") != 0)
                print_table(axis, rows);
        }
    }
}
