#include "run/contenders.h"

#include "core/json.h"
#include "core/params.h"
#include "results/advice.h"
#include "results/verdicts.h"

#include <math.h>

// A slow start, which is all that a shorter time shows, is no reason to give up on a variant.
static const double telling_s = 0.001, hopeless_factor = 4;

// It is part of every headline, however slow.
static bool is_first_port(const json_t *record) {
    return ob_is(record, "scenario", "round-trip") && ob_is(record, "host_memory", "pageable") &&
           (ob_is(record, "variant", "omp/plain") ||
            (ob_is(record, "variant", "omp-target/plain") &&
             ob_is(json_object_get(record, "params"), "copy", "direct")));
}

static ob_status judge(const json_t *like, const json_t *smaller, double growth, double longest_s) {
    if (ob_true_at(like, "dropped"))
        return ob_fail(OB_SKIPPED, "%s", ob_text_at(like, "reason"));
    if (ob_record_failed(like))
        return ob_fail(OB_SKIPPED, "dropped: it failed at a smaller size");
    const json_t *best = ob_best_case(smaller, ob_text_at(like, "device"), ob_text_at(like, "host_memory"));
    const double time_s = ob_real_at(like, "median_s"), factor = time_s / ob_real_at(best, "median_s");
    const bool too_long = time_s * growth > longest_s && factor > 2;
    if (best && (too_long || (time_s > telling_s && factor > hopeless_factor && !is_first_port(like))))
        return ob_fail(OB_SKIPPED, "dropped: at a smaller size it took %s, %s times as long as %s",
                       ob_seconds_text(time_s).s, ob_figure_text(factor).s, ob_text_at(best, "variant"));
    return OB_OK;
}

bool ob_drop_if_hopeless(const ob_suite *suite, json_t *record, const json_t *smaller, double growth,
                         double longest_s) {
    const int threads = suite->job->session.threads;
    const ob_text kind = ob_case_kind(record, threads);
    for (size_t i = 0; i < json_array_size(smaller); i++) {
        const json_t *like = json_array_get(smaller, i);
        if (strcmp(ob_case_kind(like, threads).s, kind.s) == 0 &&
            judge(like, smaller, growth, longest_s) != OB_OK) {
            ob_record_status(record, OB_SKIPPED);
            json_object_set_new(record, "dropped", json_true());
            return true;
        }
    }
    return false;
}

// The best time of the case's variant, on the CPU with its threads; 0 if there is none.
static double guide_time_s(const json_t *record, const json_t *guide) {
    double best_s = INFINITY;
    for (size_t i = 0; i < json_array_size(guide); i++) {
        const json_t *like = json_array_get(guide, i);
        if (ob_is(like, "status", "ok") && ob_is(like, "variant", ob_text_at(record, "variant")) &&
            !ob_true_at(like, "unranked") &&
            (ob_is(like, "device", "gpu") ||
             json_equal(json_object_get(like, "params"), json_object_get(record, "params"))))
            best_s = fmin(best_s, ob_real_at(like, "median_s"));
    }
    return isinf(best_s) ? 0 : best_s;
}

// The GPU's list is longer, since some of its variants sit a scenario out, or need pinned memory to shine.
void ob_keep_leaders(json_t *field, const json_t *guide) {
    if (!ob_best_case(guide, "gpu", NULL))
        return;
    json_auto_t *all = json_copy(field);
    json_auto_t *times_s = json_array();
    for (size_t i = 0; i < json_array_size(all); i++)
        json_array_append_new(times_s, json_real(guide_time_s(json_array_get(all, i), guide)));
    for (size_t i = json_array_size(all); i-- > 0;) {
        const json_t *record = json_array_get(all, i);
        const double own_s = json_real_value(json_array_get(times_s, i));
        json_auto_t *faster = json_object();
        for (size_t k = 0; k < json_array_size(all); k++) {
            json_t *other = json_array_get(all, k);
            const double other_s = json_real_value(json_array_get(times_s, k));
            if (ob_is(other, "device", ob_text_at(record, "device")) && other_s > 0 && other_s < own_s)
                json_object_set(faster, ob_text_at(other, "variant"), other);
        }
        if (own_s == 0 || json_object_size(faster) >= (ob_is(record, "device", "gpu") ? 4U : 2U))
            json_array_remove(field, i);
    }
}

static ob_status forecast(const ob_suite *suite, const json_t *entry, const char *scenario, json_t *loads,
                          json_t *forecasts) {
    ob_question q = {.params = json_object_get(entry, "params"),
                     .scenario = scenario,
                     .host_memory = ob_text_at(entry, "host_memory")};
    OB_TRY(ob_workload_named(ob_text_at(entry, "workload"), &q.workload));
    return ob_forecast(suite->results, &q, loads, forecasts);
}

ob_status ob_keep_contenders(const ob_suite *suite, const json_t *entry, json_t *loads, int most,
                             double factor, json_t *field) {
    json_auto_t *forecasts = json_object();
    json_auto_t *kinds = json_object();
    OB_TRY(forecast(suite, entry, ob_text_at(entry, "scenario"), loads, forecasts));
    for (const char *const *device = (const char *const[]){"cpu", "gpu", NULL}; *device; device++) {
        const double limit_s = factor * ob_real_at(ob_best_forecast(forecasts, *device), "time_s");
        for (int picked = 0; picked < most;) {
            const json_t *next = ob_best_forecast(forecasts, *device);
            if (!next)
                break;
            const ob_text kind = ob_format("%s", ob_text_at(next, "kind"));
            if (ob_real_at(next, "time_s") <= limit_s)
                picked += json_object_set_new(kinds, kind.s, json_true()) == 0;
            json_object_del(forecasts, kind.s);
        }
    }
    for (size_t i = json_array_size(field); i-- > 0;)
        if (!json_object_get(kinds, ob_case_kind(json_array_get(field, i), suite->job->session.threads).s))
            json_array_remove(field, i);
    return OB_OK;
}

void ob_add_finalists(const ob_suite *suite, const json_t *verdict, const json_t *open, json_t *field) {
    const int threads = suite->job->session.threads;
    for (size_t i = 0; verdict && i < json_array_size(open); i++) {
        json_t *record = json_array_get(open, i);
        const json_t *like =
            ob_finalist(suite->results, verdict, ob_is(record, "device", "cpu") ? "cpu_case" : "gpu_case");
        if (like && strcmp(ob_case_kind(like, threads).s, ob_case_kind(record, threads).s) == 0 &&
            !ob_json_contains(field, record))
            json_array_append(field, record);
    }
}

// At one step the threads may trail only for the time that they take to start.
static bool is_threaded_twin(const ob_suite *suite, const json_t *record, const char *variant) {
    const char *own = ob_text_at(record, "variant");
    return ob_record_threaded(record) &&
           ob_count_at(json_object_get(record, "params"), "threads") == suite->job->session.threads &&
           strchr(variant, '/') && strcmp(strchr(own, '/'), strchr(variant, '/')) == 0;
}

ob_status ob_add_resident_best(const ob_suite *suite, const json_t *entry, json_t *loads, const json_t *open,
                               json_t *field) {
    json_auto_t *forecasts = json_object();
    OB_TRY(forecast(suite, entry, "resident", loads, forecasts));
    for (size_t i = 0; i < json_array_size(open); i++) {
        json_t *record = json_array_get(open, i);
        const char *best = ob_text_at(ob_best_forecast(forecasts, ob_text_at(record, "device")), "variant");
        if ((ob_is(record, "variant", best) || is_threaded_twin(suite, record, best)) &&
            !ob_json_contains(field, record))
            json_array_append(field, record);
    }
    return OB_OK;
}
