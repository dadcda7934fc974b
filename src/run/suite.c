#include "run/suite.h"

#include "base/machine.h"
#include "core/json.h"
#include "core/params.h"
#include "results/verdicts.h"
#include "run/measure.h"
#include "run/progress.h"

#include <math.h>

typedef struct suite {
    ob_job *job;
    ob_results *results;
    const char *path;
    double deadline_s;
    double next_write_s;
    ob_progress progress;
} suite;

// As often as keeps the writing to a twentieth of the run: after every case, until the file is large.
static ob_status write_if_due(suite *s) {
    const double start_s = ob_now_s();
    if (start_s < s->next_write_s)
        return OB_OK;
    OB_TRY(ob_results_write(s->results, s->path));
    s->next_write_s = start_s + 20 * (ob_now_s() - start_s);
    return OB_OK;
}

// A tight budget shortens the samples before it costs cases.
static double sample_time_s(const suite *s) {
    const double each_s = (s->deadline_s - ob_now_s()) / (double)(s->progress.total - s->progress.done + 1);
    return fmax(0.0005, fmin(0.004, each_s / 20));
}

// A finalist that fails makes way for the next best, so each turn either ends the loop or removes a case.
static void run_finals(suite *s, const json_t *point, const json_t *records, const char *host_memory) {
    for (;;) {
        json_t *cpu = ob_best_case(records, "cpu", NULL);
        json_t *gpu = host_memory ? ob_best_case(records, "gpu", host_memory) : NULL;
        if (!cpu || (host_memory && !gpu))
            return;
        ob_race(&s->job->session, s->results, point, cpu, gpu, 2 * sample_time_s(s));
        if (ob_is(cpu, "status", "ok") && (!gpu || ob_is(gpu, "status", "ok")))
            return;
    }
}

static ob_status run_scenario(suite *s, const json_t *point, int scenario) {
    json_auto_t *records = ob_list_cases(s->job, point, scenario);
    bool complete = true, changed = false;
    for (size_t i = 0; i < json_array_size(records); i++, s->progress.done++) {
        json_t *record = json_array_get(records, i);
        json_t *earlier = json_object_get(s->results->cases, ob_text_at(record, "name"));
        if (earlier && !ob_is(earlier, "status", "skipped")) {
            json_array_set(records, i, earlier);
            continue;
        }
        ob_progress_show(&s->progress, record);
        complete = ob_now_s() < s->deadline_s;
        if (complete)
            ob_screen(&s->job->session, s->results, point, record, sample_time_s(s));
        else
            ob_record_status(record, ob_fail(OB_SKIPPED, "the budget was spent; --resume measures the rest"));
        changed |= !ob_is(record, "status", "skipped");
        json_object_set(s->results->cases, ob_text_at(record, "name"), record);
        OB_TRY(write_if_due(s));
    }
    // The best of half a field isn't the best, so that gets no verdict.
    if (!complete || json_array_size(records) == 0 ||
        (!changed && ob_has_verdict(s->results, json_array_get(records, 0))))
        return OB_OK;
    for (const char *const *memory = ob_host_memory_names; *memory; memory++)
        run_finals(s, point, records, *memory);
    if (!ob_best_case(records, "gpu", NULL))
        run_finals(s, point, records, NULL);
    ob_add_verdicts(s->results, records);
    return write_if_due(s);
}

ob_status ob_run_suite(ob_job *job, ob_results *results, const char *path, double deadline_s) {
    suite s = {job, results, path, deadline_s, 0, ob_progress_start(job)};
    ob_status status = OB_OK;
    for (size_t i = 0; status == OB_OK && i < json_array_size(job->points); i++)
        for (int scenario = 0; status == OB_OK && ob_scenario_names[scenario]; scenario++)
            status = run_scenario(&s, json_array_get(job->points, i), scenario);
    ob_progress_clear();
    return status == OB_OK ? ob_results_write(results, path) : status;
}
