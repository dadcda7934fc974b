// The cases of a run: their samples, and what sets them apart.
#include "results/results.h"

#include "core/json.h"
#include "core/params.h"

void ob_results_add_samples(ob_results *r, json_t *record, const json_t *samples) {
    enum { MOST_SAMPLES = 256 };
    const char *name = ob_text_at(record, "name");
    json_t *rows = ob_json_list(r->rows, name);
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
    for (i = 0; i < json_array_size(samples) && i < MOST_SAMPLES; i++)
        times_s[i] = ob_real_at(json_array_get(samples, i), "real_s");
    json_array_append_new(ob_json_list(record, "medians_s"),
                          ob_json_figure(ob_estimate_median(times_s, i).value));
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
        "median_s",     "medians_s", "ci95_s",        "samples", "finalist",    "max_error",
        "reproducible", "phases_s",  "setup_s",       "counts",  "item",        "metrics",
        "items_per_s",  "bound_by",  "ceiling_share", "flags",   "fork_joins_s"};
    json_object_del(r->rows, ob_text_at(record, "name"));
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        json_object_del(record, keys[i]);
}

ob_estimate ob_estimate_at(const json_t *entry, const char *key, const char *interval_key) {
    const json_t *interval = json_object_get(entry, interval_key);
    return (ob_estimate){ob_real_at(entry, key), json_number_value(json_array_get(interval, 0)),
                         json_number_value(json_array_get(interval, 1))};
}

ob_estimate ob_record_time(const json_t *record) {
    return ob_estimate_at(record, "median_s", "ci95_s");
}

size_t ob_record_times(const json_t *record, const char *key, double *times_s, size_t most) {
    const json_t *all = json_object_get(record, key);
    size_t count = 0;
    for (; count < most && json_number_value(json_array_get(all, count)) > 0; count++)
        times_s[count] = json_number_value(json_array_get(all, count));
    return count;
}

json_t *ob_record_point(const json_t *record) {
    json_t *params = json_deep_copy(json_object_get(record, "params"));
    json_object_del(params, "threads");
    json_object_del(params, "copy");
    return params;
}

ob_text ob_contest_key(const json_t *entry) {
    json_auto_t *point = ob_record_point(entry);
    return ob_format("%s %s %s", ob_text_at(entry, "workload"), ob_params_key(point).s,
                     ob_text_at(entry, "scenario"));
}

json_t *ob_list_contests(const ob_results *results) {
    json_t *contests = json_object(), *record = NULL;
    const char *name = NULL;
    json_object_foreach(results->cases, name, record) {
        json_array_append(ob_json_list(contests, ob_contest_key(record).s), record);
    }
    return contests;
}

bool ob_record_threaded(const json_t *record) {
    return ob_is(record, "device", "cpu") && strncmp(ob_text_at(record, "variant"), "serial/", 7) != 0;
}

// A GPU case's threads follow from its copy.
ob_text ob_case_kind(const json_t *record, int64_t all_threads) {
    const json_t *params = json_object_get(record, "params");
    const char *variant = ob_text_at(record, "variant");
    const int64_t threads = ob_count_at(params, "threads");
    const bool threaded = ob_record_threaded(record);
    const ob_text way = !threaded                ? ob_format("%s", ob_text_at(params, "copy"))
                        : threads == all_threads ? ob_format("all threads")
                                                 : ob_format("%lld threads", (long long)threads);
    return ob_format("%s %s %s %s", variant, ob_text_at(record, "scenario"),
                     ob_text_at(record, "host_memory"), way.s);
}

json_t *ob_finalist(const ob_results *results, const json_t *verdict, const char *key) {
    return json_object_get(results->cases, ob_text_at(verdict, key));
}

bool ob_record_failed(const json_t *record) {
    return ob_is(record, "status", "wrong") || ob_is(record, "status", "crashed") ||
           ob_is(record, "status", "timeout");
}

void ob_results_take_case(ob_results *results, const ob_results *from, json_t *record) {
    const char *name = ob_text_at(record, "name");
    json_object_set(results->cases, name, record);
    json_object_set(results->rows, name, json_object_get(from->rows, name));
}
