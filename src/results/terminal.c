#include "results/terminal.h"

#include "core/json.h"
#include "core/params.h"
#include "results/results.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char *const ob_headings[OB_COLUMNS] = {"resident", "round-trip", "(pinned)", "every-step", "(pinned)"};

int ob_column_of(const json_t *entry) {
    if (ob_is(entry, "scenario", "resident"))
        return 0;
    return (ob_is(entry, "scenario", "round-trip") ? 1 : 3) + ob_is(entry, "host_memory", "pinned");
}

json_t *ob_cell_at(const json_t *row, int column) {
    return json_object_get(row, ob_format("%d", column).s);
}

void ob_set_cell(json_t *row, json_t *entry) {
    json_object_set(row, ob_format("%d", ob_column_of(entry)).s, entry);
}

void ob_print_cell(const char *text, int width) {
    int extra = 0; // bytes that continue a character
    for (const char *c = text; *c; c++)
        extra += (*c & 0xC0) == 0x80;
    printf("%*s", width < 0 ? width - extra : width + extra, text);
}

const char *ob_bold(bool on) {
    const char *no_colour = getenv("NO_COLOR");
    return !isatty(STDOUT_FILENO) || (no_colour && *no_colour) ? "" : on ? "\033[1m" : "\033[0m";
}

ob_text ob_point_title(const json_t *entry) {
    json_auto_t *params = ob_record_point(entry);
    const ob_workload *workload = NULL;
    if (ob_workload_named(ob_text_at(entry, "workload"), &workload) == OB_OK)
        for (const ob_param *p = workload->params; p->name; p++)
            if (!(p->kind == OB_COUNT && p->from_input) &&
                strcmp(ob_value_text(json_object_get(params, p->name)).s, p->initial) == 0)
                json_object_del(params, p->name);
    return ob_format("%s%s%s", ob_text_at(entry, "workload"), json_object_size(params) ? " " : "",
                     ob_params_text(params, " ").s);
}

ob_text ob_setting_text(const json_t *entry) {
    const bool copies = !ob_is(entry, "scenario", "resident") && !ob_is(entry, "winner", "no-gpu") &&
                        !ob_is(entry, "device", "cpu");
    return ob_format("%s%s%s", ob_text_at(entry, "scenario"), copies ? ", " : "",
                     copies ? ob_text_at(entry, "host_memory") : "");
}
