#include "worker/worker.h"

#include "backends/ceilings/ceilings.h"
#include "backends/meters/meters.h"
#include "host/machine.h"
#include "model/containers.h"
#include "worker/functions.h"
#include "worker/problems.h"
#include "worker/trial.h"

#include <math.h>

static int pool_threads;
static ob_trial trial;

static ob_status close_trial(void) {
    const ob_status status = ob_case_close(&trial.c);
    trial = (ob_trial){0};
    return status;
}

static ob_status find_variant(const char *name, ob_case *c) {
    const ob_variant_file *files = ob_known_variant_files();
    c->variant = NULL;
    OB_EACH(file, files) {
        for (const ob_variant *v = file->variants;
             ob_same(file->workload, c->problem->workload->name) && v->strategy; v++)
            if (ob_same(ob_format("%s/%s", file->backend, v->strategy).s, name)) {
                c->variant = v;
                c->entry = ob_backend_named(file->backend);
            }
    }
    if (!c->variant)
        return ob_fail(OB_FAILED, "this worker has no variant %s", name);
    return c->entry->usable ? OB_OK : ob_fail(OB_FAILED, "%s", c->entry->reason);
}

static ob_status begin(const ob_request *request, ob_reply *reply) {
    const ob_candidate *candidate = &request->candidate;
    ob_case *c = &trial.c;
    OB_TRY(close_trial());
    c->problem = ob_current_problem();
    if (!c->problem)
        return ob_fail(OB_FAILED, "this worker has no input");
    OB_TRY(find_variant(candidate->variant, c));
    // A fresh worker might find another device than the one whose label the case carries.
    if (candidate->device != c->entry->device.place)
        return ob_fail(OB_FAILED, "%s has lost its device: %s", c->entry->name, c->entry->reason);
    c->run.scenario = request->scenario;
    c->run.threads = candidate->threads;
    c->host_memory = candidate->memory == OB_PINNED_MEMORY ? OB_PINNED : OB_PAGEABLE;
    c->staged = candidate->copy == OB_STAGED_COPY;
    c->pool_threads = pool_threads;
    return ob_trial_begin(&trial, &reply->report);
}

static ob_status finish(const ob_request *request, ob_reply *reply) {
    OB_TRY(ob_trial_finish(&trial, &reply->report));
    if (request->draw && trial.c.problem->workload->draw)
        ob_draw_result(&trial.c, &reply->drawing);
    return close_trial();
}

static ob_status save(const ob_request *request) {
    const ob_problem *problem = trial.c.problem;
    if (trial.inexact)
        return ob_fail(OB_WRONG, "%s", trial.inexact_reason);
    OB_TRY(problem->workload->save(problem->state, ob_case_result(&trial.c), request->output));
    return close_trial();
}

// The backend through which a ceiling is measured. Of a side's, the CPU's is the first with threads, and the
// GPU's the last that runs on it.
static const ob_backend_entry *find_gauge(const char *owner) {
    const ob_backend_entry *found = ob_backend_named(owner);
    for (int i = 0; i < OB_BACKEND_COUNT; i++)
        if (ob_same(owner, OB_GPU_OWNER)
                ? ob_backend_on_gpu(&ob_backends[i])
                : !found && ob_backends[i].backend && ob_backends[i].backend->threaded)
            found = ob_backend_open(i, 0, true);
    return found;
}

// Size 0 stands for one that no cache holds.
static ob_status measure_ceiling(const ob_ceiling *ceiling, double *value) {
    const ob_backend_entry *entry = find_gauge(ceiling->owner);
    if (!entry)
        return ob_fail(OB_SKIPPED, "there is no %s to measure", ceiling->owner);
    size_t bytes = (size_t)ceiling->bytes;
    if (bytes == 0 && ceiling->kind <= OB_UPDATE_BANDWIDTH)
        bytes =
            entry->for_gpu ? 1 << 30 : (size_t)fmin(fmax(4 * (double)ob_host_cache_bytes(), 0x1p27), 0x1p30);
    return ob_measure_ceiling(entry, ceiling->kind, ceiling->threads ? ceiling->threads : 1, bytes, value);
}

static ob_status describe(const ob_request *request, ob_reply *reply) {
    ob_worker_describe(reply);
    for (int i = 0; request->refuses_shared_gpu && i < OB_BACKEND_COUNT; i++)
        if (ob_backend_on_gpu(&ob_backends[i]))
            return ob_require_gpu_alone(&ob_backends[i]);
    return OB_OK;
}

static ob_status free_spare_memory(void) {
    OB_TRY(ob_free_idle_blocks());
    return ob_release_ceilings();
}

static ob_status carry_out(const ob_request *request, ob_reply *reply) {
    switch (request->operation) {
    case OB_DESCRIBE: return describe(request, reply);
    case OB_CEILING: return measure_ceiling(&request->ceiling, &reply->ceiling_value);
    case OB_OPEN:
        pool_threads = request->threads;
        OB_TRY(close_trial());
        return ob_open_problem(request, reply);
    case OB_BEGIN: return begin(request, reply);
    case OB_SAMPLE: return ob_trial_sample(&trial, request->sampling);
    case OB_METER: return ob_trial_meter(&trial, request->sampling.limit_s, reply);
    case OB_FINISH: return finish(request, reply);
    case OB_SAVE: return save(request);
    default:
        OB_TRY(close_trial());
        ob_close_problems(true);
        return free_spare_memory();
    }
}

// What is kept only to save time gives way to what is needed.
void ob_worker_handle(const ob_request *request, ob_reply *reply) {
    const double start_s = ob_now_s();
    ob_add_function_variants();
    OB_EACH(name, request->backends) {
        (void)ob_backend_open(ob_backend_index(*name), request->gpu, request->spin);
    }
    ob_status status = carry_out(request, reply);
    if (status == OB_TOO_BIG && request->operation <= OB_BEGIN && close_trial() == OB_OK &&
        free_spare_memory() == OB_OK) {
        ob_close_problems(false);
        ob_reply_free(reply);
        status = carry_out(request, reply);
    }
    reply->spent_s = ob_now_s() - start_s;
    reply->status = status;
    reply->message = ob_intern(status == OB_OK ? "" : ob_message());
    if (status != OB_OK)
        (void)close_trial(); // the first failure is the one to report
}
