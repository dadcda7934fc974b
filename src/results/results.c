#include "results/results.h"

#include "core/json.h"

#include <offbench/io.h>

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef OB_HAVE_ZLIB
#include <zlib.h>
#endif

ob_results ob_results_new(json_t *context) {
    return (ob_results){.context = context,
                        .cases = json_object(),
                        .rows = json_object(),
                        .verdicts = json_array(),
                        .ratios = json_array(),
                        .break_evens = json_array(),
                        .peers = json_array(),
                        .pictures = json_object()};
}

void ob_results_free(ob_results *r) {
    json_decref(r->context);
    json_decref(r->cases);
    json_decref(r->rows);
    json_decref(r->verdicts);
    json_decref(r->ratios);
    json_decref(r->break_evens);
    json_decref(r->peers);
    json_decref(r->pictures);
    *r = (ob_results){0};
}

// zlib reads a file that isn't compressed as it is.
#ifdef OB_HAVE_ZLIB
static size_t read_more(void *to, size_t bytes, void *file) {
    return (size_t)gzread(file, to, (unsigned)bytes);
}

static json_t *load(const char *path, json_error_t *error) {
    gzFile file = gzopen(path, "rbe");
    json_t *loaded = json_load_callback(read_more, file, 0, error);
    (void)gzclose(file); // only read from
    return loaded;
}
#else
static json_t *load(const char *path, json_error_t *error) {
    return json_load_file(path, 0, error);
}
#endif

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

static ob_status check_case(const char *path, const json_t *record, size_t number) {
    if (!*ob_text_at(record, "name") || !*ob_text_at(record, "status") ||
        !json_is_object(json_object_get(record, "params")))
        return ob_fail(OB_BAD_INPUT, "%s: case %zu has no name, no status or no parameters", path, number);
    const ob_estimate time = ob_record_time(record);
    if (ob_is(record, "status", "ok") && !(time.value > 0 && time.low > 0 && time.high > 0))
        return ob_fail(OB_BAD_INPUT, "%s: case %zu is ok, but has no time", path, number);
    return OB_OK;
}

ob_status ob_results_read(const char *path, ob_results *r) {
    *r = ob_results_new(json_object());
    json_error_t error;
    if (access(path, R_OK) != 0)
        return ob_fail(OB_BAD_INPUT, "%s: %s", path, strerror(errno));
    json_auto_t *file = load(path, &error);
    if (!file)
        return ob_fail(OB_BAD_INPUT,
                       "%s isn't a result file (whole JSON, in UTF-8 without a byte-order mark): line %d: %s",
                       path, error.line, error.text);
    OB_TRY(check_shape(path, file));
    json_object_update(r->context, json_object_get(file, "context"));
    json_array_extend(r->verdicts, json_object_get(file, "verdicts"));
    json_array_extend(r->ratios, json_object_get(file, "ratios"));
    json_array_extend(r->break_evens, json_object_get(file, "break_evens"));
    json_array_extend(r->peers, json_object_get(file, "peers"));
    json_object_update(r->pictures, json_object_get(file, "pictures"));
    size_t i = 0;
    json_t *each = NULL;
    json_array_foreach(json_object_get(file, "cases"), i, each) {
        OB_TRY(check_case(path, each, i + 1));
        json_object_set(r->cases, ob_text_at(each, "name"), each);
    }
    json_array_foreach(json_object_get(file, "benchmarks"), i, each) {
        json_array_append(ob_json_list(r->rows, ob_text_at(each, "name")), each);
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

ob_status ob_results_print(FILE *file, const void *content) {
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
        fputs(",\n\"pictures\": ", file) >= 0 &&
        json_dumpf(r->pictures, file, JSON_REAL_PRECISION(15)) == 0 && fputs(",\n", file) >= 0 &&
        write_list(file, "break_evens", r->break_evens, ",") &&
        write_list(file, "verdicts", r->verdicts, ",") && write_list(file, "peers", r->peers, ",") &&
        write_list(file, "ratios", r->ratios, ",") && write_list(file, "cases", cases, ",") &&
        write_list(file, "benchmarks", rows, "\n}"))
        return OB_OK;
    return ob_fail(OB_FAILED, "can't write the results");
}

ob_status ob_results_write(const ob_results *results, const char *path) {
    if (ob_has_extension(path, ".gz"))
        return ob_fail(OB_BAD_INPUT, "%s: results are written as plain JSON; gzip the file afterwards", path);
    return ob_file_replace(path, ob_results_print, results);
}

const char *ob_unlike_machines(const json_t *context, const json_t *other) {
    static const char *const keys[][2] = {{"cpu", "CPU"}, {"gpu", "GPU"}, {"threads", "number of threads"}};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (!json_equal(json_object_get(context, keys[i][0]), json_object_get(other, keys[i][0])))
            return keys[i][1];
    return NULL;
}
