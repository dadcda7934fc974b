#include "run/search.h"

#include "core/json.h"
#include "core/params.h"
#include "host/machine.h"
#include "results/lines.h"
#include "results/verdicts.h"
#include "run/contenders.h"
#include "run/finals.h"
#include "run/measure.h"
#include "run/probes.h"
#include "run/progress.h"
#include "run/second_look.h"

#include <math.h>

// Shorter than a suite's, since the search takes many verdicts and its neighbours back each one up.
static const double screening_sample_s = 0.0003, final_sample_s = 0.001;

// A second look waits some seconds for other races. The last ones may run past the search's end.
enum { RACES_BETWEEN = 8 };
static const double grace_s = 6;

typedef struct search {
    ob_hunt hunt;
    json_t *points; // by their parameters' text, since the session knows a point by its address
    json_t *loads;
} search;

// NULL if the workload refuses these parameters. A file's point varies only in its steps, and is planned.
static json_t *point_at(const search *s, const json_t *params) {
    const ob_text key = ob_params_text(params, " ");
    if (!json_object_get(s->points, key.s)) {
        json_auto_t *point = json_copy((json_t *)s->hunt.base);
        json_object_set(point, "params", (json_t *)params);
        if (s->hunt.suite->job->options->input.main || ob_plan_point(point, (ob_paths){0}, false) == OB_OK)
            json_object_set(s->points, key.s, point);
    }
    return json_object_get(s->points, key.s);
}

// A new array of the point's cases: the results' own record of each that they have.
static json_t *list_cases(const search *s, const json_t *point, const char *scenario_name) {
    int scenario = 0;
    (void)ob_choose("scenario", scenario_name, ob_scenario_names, &scenario);
    json_t *records = ob_list_cases(s->hunt.suite->job, point, scenario), *record = NULL;
    size_t i = 0;
    json_array_foreach(records, i, record) {
        json_t *earlier = json_object_get(s->hunt.suite->results->cases, ob_text_at(record, "name"));
        if (earlier)
            json_array_set(records, i, earlier);
    }
    return records;
}

static ob_status screen(const search *s, const json_t *point, json_t *record) {
    ob_suite *suite = s->hunt.suite;
    ob_progress_searching(record, s->hunt.deadline_s - ob_now_s());
    ob_screen(&suite->job->session, suite->results, point, record, screening_sample_s);
    return ob_suite_keep(suite, record);
}

// The probe's cases that aren't measured yet. The CPU's serve both kinds of host memory.
static json_t *list_open_cases(const json_t *records, const char *memory) {
    const bool cpu_known = ob_true_at(ob_best_case(records, "cpu", NULL), "finalist");
    json_t *open = json_array(), *record = NULL;
    size_t i = 0;
    json_array_foreach(records, i, record) {
        if (!json_object_get(record, "status") &&
            (ob_is(record, "device", "cpu") ? !cpu_known : ob_is(record, "host_memory", memory)))
            json_array_append(open, record);
    }
    return open;
}

// The first scan runs every case that still has a hope. Elsewhere only the likely winners race, and always
// those that won next door, so that a poor prediction can't leave a side without its best.
static ob_status choose_field(const search *s, const ob_probe *probe, const json_t *point, json_t *field) {
    const ob_suite *suite = s->hunt.suite;
    if (probe->kind == OB_LADDER)
        return OB_OK;
    json_auto_t *open = json_copy(field);
    const bool near = probe->kind == OB_NARROWING;
    if (probe->kind == OB_FOLLOWING) {
        json_auto_t *guide = list_cases(s, point, s->hunt.lead);
        ob_keep_leaders(field, guide);
    } else {
        OB_TRY(ob_keep_contenders(suite, probe->entry, s->loads, near ? 3 : 4, near ? 1.5 : 2.5, field));
    }
    for (int side = 0; side < 2; side++)
        ob_add_finalists(suite, probe->neighbours[side], open, field);
    return near ? OB_OK : ob_add_resident_best(suite, probe->entry, s->loads, open, field);
}

static ob_status measure(const search *s, const ob_probe *probe) {
    const ob_hunt *h = &s->hunt;
    const json_t *params = json_object_get(probe->entry, "params"), *point = point_at(s, params);
    const char *memory = ob_text_at(probe->entry, "host_memory"),
               *scenario = ob_text_at(probe->entry, "scenario");
    if (!point)
        return OB_OK;
    json_auto_t *records = list_cases(s, point, scenario);
    json_auto_t *field = list_open_cases(records, memory);
    OB_TRY(choose_field(s, probe, point, field));
    const json_t *below = probe->rung ? json_array_get(h->ladder, probe->rung - 1) : NULL;
    json_auto_t *smaller = below ? list_cases(s, point_at(s, below), scenario) : NULL;
    const json_t *size = json_object_get(h->axes, "size");
    size_t i = 0;
    json_t *record = NULL;
    json_array_foreach(field, i, record) {
        // The best of half a field isn't the best, so that gets no verdict.
        if (ob_now_s() > h->deadline_s)
            return OB_OK;
        json_object_set_new(record, "searched",
                            json_string(probe->kind == OB_NARROWING ? "narrowing"
                                        : probe->kind == OB_FILLING ? "filling"
                                                                    : "scan"));
        const bool dropped =
            ob_drop_if_hopeless(h->suite, record, smaller,
                                ob_place_on(size, params) / ob_place_on(size, below), 4 * h->longest_s);
        OB_TRY(dropped ? ob_suite_keep(h->suite, record) : screen(s, point, record));
    }
    ob_suite_finals(h->suite, point, records, h->with_gpu ? memory : NULL, final_sample_s);
    ob_note_race(h->suite, point, records, memory, final_sample_s);
    ob_add_verdicts(h->suite->results, records);
    return OB_OK;
}

// The CPU's winner at the largest size of the first scan that it does quickly.
static const json_t *find_scaling_case(const search *s) {
    const ob_results *results = s->hunt.suite->results;
    const json_t *chosen = NULL;
    for (size_t rung = 0; rung < json_array_size(s->hunt.ladder); rung++)
        for (size_t i = 0; i < json_array_size(results->verdicts); i++) {
            const json_t *verdict = json_array_get(results->verdicts, i);
            const json_t *cpu = ob_finalist(results, verdict, "cpu_case");
            if (ob_is(verdict, "workload", ob_text_at(s->hunt.base, "workload")) &&
                json_equal(json_object_get(verdict, "params"), json_array_get(s->hunt.ladder, rung)) &&
                ob_count_at(json_object_get(cpu, "params"), "threads") > 1 &&
                ob_real_at(cpu, "median_s") < s->hunt.longest_s / 8)
                chosen = cpu;
        }
    return chosen;
}

static ob_status measure_scaling(const search *s) {
    const json_t *winner = find_scaling_case(s);
    if (!winner || json_object_get(json_object_get(s->hunt.suite->job->options->selection, "set"), "threads"))
        return OB_OK;
    json_auto_t *params = ob_record_point(winner);
    const json_t *point = point_at(s, params);
    json_auto_t *fewer = json_copy((json_t *)point);
    json_object_set_new(fewer, "threads", json_array());
    for (int threads = 1; threads < s->hunt.suite->job->session.threads; threads *= 2)
        json_array_append_new(json_object_get(fewer, "threads"), json_integer(threads));
    json_auto_t *records = list_cases(s, fewer, ob_text_at(winner, "scenario"));
    size_t i = 0;
    json_t *record = NULL;
    json_array_foreach(records, i, record) {
        if (json_object_get(record, "status") || !ob_is(record, "variant", ob_text_at(winner, "variant")) ||
            ob_now_s() > s->hunt.suite->deadline_s)
            continue;
        json_object_set_new(record, "searched", json_string("threads"));
        OB_TRY(screen(s, point, record));
    }
    return OB_OK;
}

static void note_earlier_races(const search *s) {
    ob_suite *suite = s->hunt.suite;
    size_t i = 0;
    const json_t *verdict = NULL;
    json_array_foreach(suite->results->verdicts, i, verdict) {
        if (!ob_is(verdict, "workload", ob_text_at(s->hunt.base, "workload")) ||
            !json_object_get(ob_finalist(suite->results, verdict, "gpu_case"), "searched"))
            continue;
        const json_t *point = point_at(s, json_object_get(verdict, "params"));
        json_auto_t *records = point ? list_cases(s, point, ob_text_at(verdict, "scenario")) : NULL;
        ob_note_earlier_race(suite, point, records, ob_text_at(verdict, "host_memory"), final_sample_s);
    }
}

static ob_status hunt(search *s) {
    const ob_workload *workload = NULL;
    OB_TRY(ob_workload_named(ob_text_at(s->hunt.base, "workload"), &workload));
    ob_lay_out_hunt(&s->hunt, workload);
    if (s->hunt.with_gpu ? json_object_size(s->hunt.axes) == 0 : !json_object_get(s->hunt.axes, "size"))
        return OB_OK;
    const double until_s = s->hunt.deadline_s + grace_s;
    note_earlier_races(s);
    // A second look may turn a bracket's end into a tie, and so call for more probes.
    do {
        for (ob_probe probe; (probe = ob_next_probe(&s->hunt)).entry;) {
            const ob_status status = measure(s, &probe);
            json_decref(probe.entry);
            OB_TRY(status);
            (void)ob_take_second_looks(s->hunt.suite, workload->name, RACES_BETWEEN, until_s);
        }
    } while (ob_take_second_looks(s->hunt.suite, workload->name, 0, until_s));
    return measure_scaling(s);
}

// A budget is shared out evenly. Without one, a workload's full suite ends within four minutes.
static double allowance_s(const ob_suite *suite, const ob_hunt *h, const json_t *spent,
                          size_t searches_left) {
    if (isfinite(suite->deadline_s))
        return (suite->deadline_s - ob_now_s()) / (double)searches_left;
    if (h->full)
        return fmax(225 - ob_real_at(spent, "points"), 45);
    return h->with_gpu ? 15 : 4;
}

ob_status ob_run_searches(ob_suite *suite) {
    ob_job *job = suite->job;
    ob_status status = OB_OK;
    for (size_t i = 0; status == OB_OK && i < json_array_size(job->searches); i++) {
        json_auto_t *parts = json_pack("[{} [] {} {} {}]");
        const bool full = ob_is(job->options->selection, "suite", "full");
        search s = {{suite, json_array_get(job->searches, i), json_array_get(parts, 0),
                     json_array_get(parts, 1), json_array_get(parts, 2), ob_job_uses_gpu(job), full,
                     full ? 0.25 : 0.03},
                    json_array_get(parts, 3),
                    json_array_get(parts, 4)};
        json_t *spent = ob_json_section(ob_json_section(suite->results->context, "spent_s"),
                                        ob_text_at(s.hunt.base, "workload"));
        const double start_s = ob_now_s();
        s.hunt.deadline_s = start_s + allowance_s(suite, &s.hunt, spent, json_array_size(job->searches) - i);
        status = hunt(&s);
        ob_session_drop_point(&job->session);
        json_object_set_new(spent, "search",
                            ob_json_figure(ob_real_at(spent, "search") + ob_now_s() - start_s));
    }
    ob_progress_clear();
    return status;
}
