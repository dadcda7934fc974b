// The cases as a spreadsheet.
#include "results/results.h"

#include "core/json.h"
#include "core/params.h"

#include <offbench/io.h>

// Text is always quoted, and gets an apostrophe where a spreadsheet would take it for a formula.
static void write_cell(FILE *file, const json_t *value) {
    if (!json_is_string(value)) {
        (void)fputs(json_is_boolean(value) ? json_is_true(value) ? "true" : "false" : ob_value_text(value).s,
                    file);
        return;
    }
    const char *text = json_string_value(value);
    (void)fputs(*text && strchr("=+-@\t\r", *text) ? "\"'" : "\"", file);
    for (; *text; text++)
        (void)(*text == '"' ? fputs("\"\"", file) : fputc(*text, file));
    (void)fputc('"', file);
}

// The record with its nested values brought to the top, under the columns' names.
static json_t *flatten(const json_t *record, const json_t *context) {
    json_t *flat = json_copy((json_t *)record);
    json_object_update(flat, json_object_get(record, "params"));
    json_object_set(flat, "label", json_object_get(context, "label"));
    json_object_set(flat, "ci95_low_s", json_array_get(json_object_get(record, "ci95_s"), 0));
    json_object_set(flat, "ci95_high_s", json_array_get(json_object_get(record, "ci95_s"), 1));
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(record, "phases_s"), name, value) {
        json_object_set(flat, ob_format("%s_s", name).s, value);
    }
    ob_text flags = {""};
    size_t i = 0;
    json_array_foreach(json_object_get(record, "flags"), i, value) {
        flags = ob_format("%s%s%s", flags.s, i ? " " : "", json_string_value(value));
    }
    json_object_set_new(flat, "flags", json_string(flags.s));
    return flat;
}

// An object whose keys, in order, are the columns.
static json_t *list_columns(const ob_results *results) {
    static const char *const first[] = {"workload", "variant", "scenario", "host_memory",
                                        "device",   "status",  NULL};
    static const char *const last[] = {
        "median_s",   "ci95_low_s",  "ci95_high_s", "samples",       "copy_in_s", "convert_s",    "compute_s",
        "copy_out_s", "items_per_s", "bound_by",    "ceiling_share", "max_error", "reproducible", "flags",
        "reason",     "label",       NULL};
    json_t *columns = json_object();
    for (const char *const *name = first; *name; name++)
        json_object_set_new(columns, *name, json_true());
    const char *key = NULL;
    json_t *record = NULL;
    json_object_foreach(results->cases, key, record) {
        json_object_update(columns, json_object_get(record, "params"));
    }
    for (const char *const *name = last; *name; name++)
        json_object_set_new(columns, *name, json_true());
    return columns;
}

// The stream keeps its error flag, so one look at the end covers every write.
static ob_status write_csv(FILE *file, const void *content) {
    const ob_results *results = content;
    json_auto_t *columns = list_columns(results);
    const char *column = NULL, *name = NULL, *separator = "";
    json_t *unused = NULL, *record = NULL;
    json_object_foreach(columns, column, unused) {
        (void)fprintf(file, "%s%s", separator, column);
        separator = ",";
    }
    json_object_foreach(results->cases, name, record) {
        json_auto_t *flat = flatten(record, results->context);
        separator = "\n";
        json_object_foreach(columns, column, unused) {
            (void)fputs(separator, file);
            write_cell(file, json_object_get(flat, column));
            separator = ",";
        }
    }
    (void)fputc('\n', file);
    return ferror(file) ? ob_fail(OB_FAILED, "can't write the CSV") : OB_OK;
}

ob_status ob_results_write_csv(const ob_results *results, const char *path) {
    return ob_file_replace(path, write_csv, results);
}
