#include "results/results.h"

#include "core/json.h"

#include <offbench/io.h>

#include <stdlib.h>

ob_results ob_results_new(json_t *context) {
    return (ob_results){context, json_object(), json_object(), json_array(), json_array()};
}

void ob_results_free(ob_results *r) {
    json_decref(r->context);
    json_decref(r->cases);
    json_decref(r->rows);
    json_decref(r->verdicts);
    json_decref(r->ratios);
    *r = (ob_results){0};
}

static json_t *rows_of(ob_results *r, const char *name) {
    if (!json_object_get(r->rows, name))
        json_object_set_new(r->rows, name, json_array());
    return json_object_get(r->rows, name);
}

static ob_status check_shape(const char *path, const json_t *file) {
    if (!json_is_integer(json_object_get(file, "schema_version")))
        return ob_fail(OB_BAD_INPUT, "%s isn't an offbench result file: it has no schema_version", path);
    if (ob_count_at(file, "schema_version") != OB_SCHEMA_VERSION)
        return ob_fail(OB_BAD_INPUT, "%s has schema version %lld, and this offbench reads version %d", path,
                       (long long)ob_count_at(file, "schema_version"), OB_SCHEMA_VERSION);
    static const char *const arrays[] = {"benchmarks", "cases", "verdicts", "ratios"};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        if (!json_is_array(json_object_get(file, arrays[i])))
            return ob_fail(OB_BAD_INPUT, "%s has no list of %s", path, arrays[i]);
    return json_is_object(json_object_get(file, "context"))
               ? OB_OK
               : ob_fail(OB_BAD_INPUT, "%s has no context", path);
}

ob_status ob_results_read(const char *path, ob_results *r) {
    *r = ob_results_new(json_object());
    json_error_t error;
    json_auto_t *file = json_load_file(path, 0, &error);
    if (!file)
        return ob_fail(OB_BAD_INPUT, "%s isn't a result file: line %d: %s", path, error.line, error.text);
    OB_TRY(check_shape(path, file));
    json_object_update(r->context, json_object_get(file, "context"));
    json_array_extend(r->verdicts, json_object_get(file, "verdicts"));
    json_array_extend(r->ratios, json_object_get(file, "ratios"));
    size_t i = 0;
    json_t *each = NULL;
    json_array_foreach(json_object_get(file, "cases"), i, each) {
        if (!*ob_text_at(each, "name") || !*ob_text_at(each, "status"))
            return ob_fail(OB_BAD_INPUT, "%s: case %zu has no name or no status", path, i + 1);
        json_object_set(r->cases, ob_text_at(each, "name"), each);
    }
    json_array_foreach(json_object_get(file, "benchmarks"), i, each) {
        json_array_append(rows_of(r, ob_text_at(each, "name")), each);
    }
    return OB_OK;
}

// One entry a line keeps the file small, and readable in a diff.
static bool write_list(FILE *file, const char *name, const json_t *list, const char *after) {
    bool written = fprintf(file, "\"%s\": [", name) >= 0;
    for (size_t i = 0; written && i < json_array_size(list); i++)
        written = fputs(i ? ",\n" : "\n", file) >= 0 &&
                  json_dumpf(json_array_get(list, i), file, JSON_REAL_PRECISION(15)) == 0;
    return written && fprintf(file, "\n]%s\n", after) >= 0;
}

static ob_status write_json(FILE *file, const void *content) {
    const ob_results *r = content;
    json_auto_t *cases = json_array();
    json_auto_t *rows = json_array();
    const char *name = NULL;
    json_t *record = NULL;
    json_object_foreach(r->cases, name, record) {
        json_array_append(cases, record);
        // An inexact case's rows would read as a speed-up to a tool that knows no statuses.
        if (ob_is(record, "status", "ok") && json_object_get(r->rows, name))
            json_array_extend(rows, json_object_get(r->rows, name));
    }
    if (fprintf(file, "{\n\"schema_version\": %d,\n\"context\": ", OB_SCHEMA_VERSION) >= 0 &&
        json_dumpf(r->context, file, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) == 0 &&
        fputs(",\n", file) >= 0 && write_list(file, "verdicts", r->verdicts, ",") &&
        write_list(file, "ratios", r->ratios, ",") && write_list(file, "cases", cases, ",") &&
        write_list(file, "benchmarks", rows, "\n}"))
        return OB_OK;
    return ob_fail(OB_FAILED, "can't write the results");
}

ob_status ob_results_write(const ob_results *results, const char *path) {
    return ob_file_replace(path, write_json, results);
}

void ob_results_add_samples(ob_results *r, json_t *record, const json_t *samples) {
    enum { MOST_SAMPLES = 256 };
    const char *name = ob_text_at(record, "name");
    json_t *rows = rows_of(r, name);
    size_t i = 0;
    json_t *each = NULL;
    json_array_foreach(samples, i, each) {
        if (json_array_size(rows) < MOST_SAMPLES)
            json_array_append_new(
                rows, json_pack("{ss ss ss si sI si sO so so ss}", "name", name, "run_name", name, "run_type",
                                "iteration", "repetitions", 0, "repetition_index",
                                (json_int_t)json_array_size(rows), "threads", 1, "iterations",
                                json_object_get(each, "iterations"), "real_time",
                                ob_json_figure(1e9 * ob_real_at(each, "real_s")), "cpu_time",
                                ob_json_figure(1e9 * ob_real_at(each, "cpu_s")), "time_unit", "ns"));
    }
    double times_s[MOST_SAMPLES];
    const size_t count = json_array_size(rows) < MOST_SAMPLES ? json_array_size(rows) : MOST_SAMPLES;
    for (i = 0; i < count; i++) {
        json_object_set_new(json_array_get(rows, i), "repetitions", json_integer((json_int_t)count));
        times_s[i] = 1e-9 * ob_real_at(json_array_get(rows, i), "real_time");
    }
    const ob_estimate time = ob_estimate_median(times_s, count);
    json_object_set_new(record, "median_s", ob_json_figure(time.value));
    json_object_set_new(record, "ci95_s",
                        json_pack("[oo]", ob_json_figure(time.low), ob_json_figure(time.high)));
    json_object_set_new(record, "samples", json_integer((json_int_t)count));
}

void ob_results_untime(ob_results *r, json_t *record) {
    static const char *const keys[] = {
        "median_s", "ci95_s", "samples", "finalist",    "max_error", "reproducible",  "phases_s", "setup_s",
        "counts",   "item",   "metrics", "items_per_s", "bound_by",  "ceiling_share", "flags"};
    json_object_del(r->rows, ob_text_at(record, "name"));
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        json_object_del(record, keys[i]);
}

ob_estimate ob_record_time(const json_t *record) {
    const json_t *interval = json_object_get(record, "ci95_s");
    return (ob_estimate){ob_real_at(record, "median_s"), json_number_value(json_array_get(interval, 0)),
                         json_number_value(json_array_get(interval, 1))};
}

json_t *ob_record_point(const json_t *record) {
    json_t *params = json_deep_copy(json_object_get(record, "params"));
    json_object_del(params, "threads");
    json_object_del(params, "copy");
    return params;
}
