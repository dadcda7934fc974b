#include "worker/worker.h"

#include "backends/ceilings/ceilings.h"
#include "core/json.h"
#include "core/params.h"
#include "core/protocol.h"
#include "host/machine.h"
#include "host/pool.h"
#include "worker/trial.h"

#include <offbench/registry.h>

static ob_problem problem;
static int pool_threads;
static ob_trial trials[2];

static ob_status close_trial(ob_trial *trial) {
    const ob_status status = ob_case_close(&trial->c);
    *trial = (ob_trial){0};
    return status;
}

static ob_status close_all(void) {
    OB_TRY(close_trial(&trials[0]));
    OB_TRY(close_trial(&trials[1]));
    ob_problem_close(&problem);
    return OB_OK;
}

static ob_status open_problem(const json_t *request, json_t *reply) {
    const ob_workload *workload = NULL;
    char room[2][PATH_MAX];
    OB_TRY(close_all());
    OB_TRY(ob_workload_named(ob_text_at(request, "workload"), &workload));
    pool_threads = (int)ob_count_at(request, "threads");
    ob_status status = ob_pool_wake(pool_threads);
    ob_mute_notes(true); // the command has read the input already
    if (status == OB_OK)
        status = ob_problem_plan(&problem, workload, json_object_get(request, "params"),
                                 ob_json_paths(json_object_get(request, "input"), room), false);
    ob_mute_notes(false);
    const double start_s = ob_now_s();
    if (status == OB_OK)
        status = ob_problem_prepare(&problem, (uint64_t)ob_count_at(request, "seed"));
    OB_TRY(ob_pool_rest());
    OB_TRY(status);
    json_object_set_new(reply, "reference_s", json_real(ob_now_s() - start_s));
    return OB_OK;
}

static ob_status find_variant(const char *name, ob_case *c) {
    for (const ob_variant_file *file = ob_variant_files; file->variants; file++)
        for (const ob_variant *variant = file->variants; variant->strategy; variant++)
            if (strcmp(file->workload, problem.workload->name) == 0 &&
                strcmp(ob_format("%s/%s", file->backend, variant->strategy).s, name) == 0) {
                c->variant = variant;
                c->entry = ob_backend_named(file->backend);
                return c->entry->usable ? OB_OK : ob_fail(OB_FAILED, "%s", c->entry->reason);
            }
    return ob_fail(OB_FAILED, "this worker has no variant %s", name);
}

static ob_status begin(ob_trial *trial, const json_t *request, json_t *reply) {
    ob_case *c = &trial->c;
    int scenario = 0;
    OB_TRY(close_trial(trial));
    OB_TRY(find_variant(ob_text_at(request, "variant"), c));
    OB_TRY(ob_choose("scenario", ob_text_at(request, "scenario"), ob_scenario_names, &scenario));
    // A fresh worker might find another device than the one whose label the case carries.
    if (!ob_is(request, "device", ob_place_name(c->entry->device.place)))
        return ob_fail(OB_FAILED, "%s has lost its device: %s", c->entry->name, c->entry->reason);
    c->problem = &problem;
    c->run.scenario = (ob_scenario)(1 << scenario);
    c->run.threads = (int)ob_count_at(request, "threads");
    c->host_memory = ob_is(request, "host_memory", "pinned") ? OB_PINNED : OB_PAGEABLE;
    c->staged = ob_is(request, "copy", "staged");
    c->pool_threads = pool_threads;
    return ob_trial_begin(trial, reply);
}

static ob_status finish(ob_trial *trial, const json_t *request, json_t *reply) {
    OB_TRY(ob_trial_finish(trial, reply));
    if (ob_true_at(request, "draw") && problem.workload->draw)
        json_object_set_new(reply, "picture", ob_draw_result(&trial->c));
    return OB_OK;
}

static ob_status handle_trial(const json_t *request, json_t *reply) {
    ob_trial *trial = &trials[ob_count_at(request, "slot") == 1];
    ob_status status = OB_OK;
    bool goes_on = true;
    char room[2][PATH_MAX];
    if (ob_is(request, "op", "begin")) {
        status = begin(trial, request, reply);
    } else if (ob_is(request, "op", "sample")) {
        status = ob_trial_sample(trial, (int)ob_count_at(request, "count"), ob_real_at(request, "sample_s"),
                                 reply);
    } else {
        goes_on = false;
        if (ob_is(request, "op", "finish"))
            status = finish(trial, request, reply);
        else if (trial->inexact)
            status = ob_fail(OB_WRONG, "%s", trial->inexact_reason);
        else
            status = problem.workload->save(problem.state, ob_case_result(&trial->c),
                                            ob_json_paths(json_object_get(request, "output"), room));
    }
    if (status == OB_OK)
        return goes_on ? OB_OK : close_trial(trial);
    const ob_text cause = ob_format("%s", ob_message());
    (void)close_trial(trial); // the first failure is the one to report
    return ob_fail(status, "%s", cause.s);
}

static ob_status handle(const json_t *request, json_t *reply) {
    ob_backends_open((int)ob_count_at(request, "gpu"), ob_true_at(request, "spin"));
    if (ob_is(request, "op", "describe")) {
        ob_worker_describe(reply);
        return OB_OK;
    }
    if (ob_is(request, "op", "ceilings"))
        return ob_measure_ceilings((int)ob_count_at(request, "threads"), ob_true_at(request, "with_gpu"),
                                   reply);
    if (ob_is(request, "op", "open"))
        return open_problem(request, reply);
    if (ob_is(request, "op", "close"))
        return close_all();
    return handle_trial(request, reply);
}

json_t *ob_worker_handle(const json_t *request) {
    json_t *reply = json_object();
    const ob_status status = handle(request, reply);
    json_object_set_new(reply, "status", json_integer(status));
    if (status != OB_OK)
        json_object_set_new(reply, "message", ob_json_text(ob_message()));
    return reply;
}
