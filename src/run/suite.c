#include "run/suite.h"

#include "core/json.h"
#include "core/params.h"
#include "host/machine.h"
#include "results/verdicts.h"
#include "run/finals.h"
#include "run/measure.h"
#include "run/progress.h"
#include "run/second_look.h"

#include <math.h>

// As often as keeps the writing to a twentieth of the run: after every case, until the file is large.
static ob_status write_if_due(ob_suite *s) {
    const double start_s = ob_now_s();
    if (start_s < s->next_write_s)
        return OB_OK;
    OB_TRY(ob_results_write(s->results, s->path));
    s->next_write_s = start_s + 20 * (ob_now_s() - start_s);
    return OB_OK;
}

ob_status ob_suite_keep(ob_suite *s, json_t *record) {
    json_object_set(s->results->cases, ob_text_at(record, "name"), record);
    return write_if_due(s);
}

// A tight budget shortens the samples before it costs cases.
static double sample_time_s(const ob_suite *s, const ob_progress *progress) {
    const double each_s = (s->deadline_s - ob_now_s()) / (double)(progress->total - progress->done + 1);
    return fmax(0.0005, fmin(0.002, each_s / 20));
}

static ob_status run_scenario(ob_suite *s, ob_progress *progress, const json_t *point, int scenario) {
    json_auto_t *records = ob_list_cases(s->job, point, scenario);
    bool complete = true, changed = false;
    for (size_t i = 0; i < json_array_size(records); i++, progress->done++) {
        json_t *record = json_array_get(records, i);
        json_t *earlier = json_object_get(s->results->cases, ob_text_at(record, "name"));
        if (earlier && !ob_is(earlier, "status", "skipped")) {
            json_array_set(records, i, earlier);
            continue;
        }
        ob_progress_show(progress, record);
        complete = ob_now_s() < s->deadline_s;
        if (complete)
            ob_screen(&s->job->session, s->results, point, record, sample_time_s(s, progress));
        else
            ob_record_status(record, ob_fail(OB_SKIPPED, "the budget was spent; --resume measures the rest"));
        changed |= !ob_is(record, "status", "skipped");
        OB_TRY(ob_suite_keep(s, record));
    }
    // The best of half a field isn't the best, so that gets no verdict.
    if (!complete || json_array_size(records) == 0)
        return OB_OK;
    if (!changed && ob_has_verdict(s->results, json_array_get(records, 0))) {
        for (const char *const *memory = ob_host_memory_names; *memory; memory++)
            ob_note_earlier_race(s, point, records, *memory, 2 * sample_time_s(s, progress));
        return OB_OK;
    }
    for (const char *const *memory = ob_host_memory_names; *memory; memory++) {
        ob_suite_finals(s, point, records, *memory, 2 * sample_time_s(s, progress));
        ob_note_race(s, point, records, *memory, 2 * sample_time_s(s, progress));
    }
    if (!ob_best_case(records, "gpu", NULL))
        ob_suite_finals(s, point, records, NULL, 2 * sample_time_s(s, progress));
    ob_add_verdicts(s->results, records);
    return write_if_due(s);
}

// A case's time differs more from one allocation and minute to the next than among its samples. Each round
// shows that, for the cases that have been through fewer.
static ob_status run_again(ob_suite *s, ob_progress *progress, const json_t *point, int scenario,
                           size_t round) {
    json_auto_t *listed = ob_list_cases(s->job, point, scenario);
    json_auto_t *records = json_array();
    for (size_t i = 0; i < json_array_size(listed); i++, progress->done++) {
        json_t *record = json_object_get(s->results->cases, ob_text_at(json_array_get(listed, i), "name"));
        json_array_append(records, record);
        if (!ob_is(record, "status", "ok") ||
            json_array_size(json_object_get(record, "medians_s")) >= round || ob_now_s() > s->deadline_s)
            continue;
        ob_progress_show(progress, record);
        if (ob_true_at(record, "finalist") &&
            record == ob_best_case(records, "gpu", ob_text_at(record, "host_memory")))
            ob_suite_finals(s, point, records, ob_text_at(record, "host_memory"),
                            2 * sample_time_s(s, progress));
        else
            ob_screen(&s->job->session, s->results, point, record, sample_time_s(s, progress));
    }
    if (json_array_size(records) && ob_has_verdict(s->results, json_array_get(records, 0)))
        ob_add_verdicts(s->results, records);
    return write_if_due(s);
}

// The second looks wait for a workload's last point, since each makes its input again.
static ob_status run_point(ob_suite *s, ob_progress *progress, size_t number, size_t round) {
    const json_t *point = json_array_get(s->job->points, number);
    const double start_s = ob_now_s();
    for (int scenario = 0; ob_scenario_names[scenario]; scenario++)
        OB_TRY(round == 1 ? run_scenario(s, progress, point, scenario)
                          : run_again(s, progress, point, scenario, round));
    const json_t *next = json_array_get(s->job->points, number + 1);
    const char *workload = ob_text_at(point, "workload");
    if (!ob_is(next, "workload", workload))
        (void)ob_take_second_looks(s, workload, 0, INFINITY);
    json_t *spent = ob_json_section(ob_json_section(s->results->context, "spent_s"), workload);
    json_object_set_new(spent, "points", ob_json_figure(ob_real_at(spent, "points") + ob_now_s() - start_s));
    return OB_OK;
}

ob_status ob_run_suite(ob_suite *s) {
    const size_t rounds = (size_t)fmax(ob_real_at(s->job->options->selection, "rounds"), 1);
    ob_progress progress = ob_progress_start(s->job);
    progress.total *= rounds;
    ob_status status = OB_OK;
    for (size_t round = 1; round <= rounds; round++) {
        if (round > 1)
            ob_session_renew(&s->job->session);
        for (size_t i = 0; status == OB_OK && i < json_array_size(s->job->points); i++)
            status = run_point(s, &progress, i, round);
    }
    ob_progress_clear();
    return status;
}
