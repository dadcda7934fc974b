// Which variants a command takes, and whether the machine meets what it requires.
#include "run/cases.h"

#include "core/json.h"

#include <fnmatch.h>

static bool has_workload(const json_t *points, const char *workload) {
    for (size_t i = 0; i < json_array_size(points); i++)
        if (ob_is(json_array_get(points, i), "workload", workload))
            return true;
    return false;
}

// A bare backend's name means all its variants, and in `solve` its plain one.
static ob_text full_pattern(const ob_job *job, const char *pattern, ob_purpose purpose) {
    const bool bare = ob_session_backend(&job->session, pattern) != NULL;
    return ob_format("%s%s", pattern, !bare ? "" : purpose == OB_FOR_SOLVE ? "/plain" : "/*");
}

// Marks, in `wanted`, the variants that the pattern matches and their backends. A backend that isn't built
// has no variants, and is marked if the pattern's first part matches its name.
static ob_status mark(const ob_job *job, const char *pattern, json_t *wanted) {
    json_auto_t *known = json_array();
    bool matched = false;
    const char *name = NULL;
    json_t *each = NULL;
    ob_text first_part = ob_format("%.*s", (int)strcspn(pattern, "/"), pattern);
    json_object_foreach(json_object_get(job->session.context, "backends"), name, each) {
        json_array_append_new(known, json_string(name));
        if (!ob_true_at(each, "built") && strchr(pattern, '/') && fnmatch(first_part.s, name, 0) == 0 &&
            strcmp(first_part.s, "*") != 0)
            matched = json_object_set_new(wanted, name, json_true()) == 0;
    }
    size_t i = 0;
    json_array_foreach(job->session.variants, i, each) {
        if (!has_workload(job->points, ob_text_at(each, "workload")))
            continue;
        json_array_append(known, json_object_get(each, "name"));
        if (fnmatch(pattern, ob_text_at(each, "name"), 0) == 0) {
            json_object_set_new(wanted, ob_text_at(each, "name"), json_true());
            json_object_set_new(wanted, ob_text_at(each, "backend"), json_true());
            matched = true;
        }
    }
    return matched ? OB_OK : ob_unknown("variant", pattern, known);
}

static ob_status check_built(const ob_job *job) {
    size_t i = 0;
    json_t *required = NULL;
    json_array_foreach(job->options->required_backends, i, required) {
        const json_t *backend = ob_session_backend(&job->session, json_string_value(required));
        if (!ob_true_at(backend, "built"))
            return ob_fail(OB_UNAVAILABLE, "%s is required, but %s", json_string_value(required),
                           ob_text_at(backend, "reason"));
    }
    return OB_OK;
}

static ob_status check_gpus(const ob_job *job, const json_t *wanted, bool all) {
    bool any_built = false;
    const char *name = NULL;
    json_t *backend = NULL;
    json_object_foreach(json_object_get(job->session.context, "backends"), name, backend) {
        any_built |= ob_true_at(backend, "for_gpu") && ob_true_at(backend, "built");
        if (ob_true_at(backend, "for_gpu") && ob_true_at(wanted, name) && !ob_is(backend, "device", "gpu"))
            return ob_fail(OB_UNAVAILABLE, "a GPU is required, but %s has none (%s)", name,
                           ob_text_at(backend, "reason"));
    }
    return any_built || !all
               ? OB_OK
               : ob_fail(OB_UNAVAILABLE,
                         "a GPU is required, but no GPU backend is built; see `offbench doctor`");
}

// Timing the host offload device says nothing about any GPU, so `run` uses it only when asked by name.
static bool can_run(const json_t *backend, ob_purpose purpose, bool named) {
    return ob_true_at(backend, "usable") &&
           (named || purpose != OB_FOR_RUN || !ob_is(backend, "device", "host-offload"));
}

static ob_status choose_variants(ob_job *job, ob_purpose purpose) {
    const json_t *patterns = json_object_get(job->options->selection, "variants");
    json_auto_t *wanted = json_object();
    for (size_t i = 0; i < json_array_size(patterns); i++)
        OB_TRY(
            mark(job, full_pattern(job, json_string_value(json_array_get(patterns, i)), purpose).s, wanted));
    if (!patterns)
        OB_TRY(mark(job, purpose == OB_FOR_SOLVE ? "omp/*" : "*", wanted));
    OB_TRY(check_built(job));
    if (job->options->require_gpu)
        OB_TRY(check_gpus(job, wanted, !patterns));

    const char *name = NULL;
    json_t *each = NULL;
    json_object_foreach(json_object_get(job->session.context, "backends"), name, each) {
        if (ob_true_at(wanted, name) && !can_run(each, purpose, patterns))
            ob_note("leaving out %s: %s", name, ob_text_at(each, "reason"));
    }
    size_t i = 0;
    json_array_foreach(job->session.variants, i, each) {
        const json_t *backend = ob_session_backend(&job->session, ob_text_at(each, "backend"));
        if (!ob_true_at(wanted, ob_text_at(each, "name")) || !can_run(backend, purpose, patterns) ||
            !has_workload(job->points, ob_text_at(each, "workload")))
            continue;
        json_object_set(each, "device", json_object_get(backend, "device"));
        json_array_append(job->variants, each);
    }
    return json_array_size(job->variants)
               ? OB_OK
               : ob_fail(OB_BAD_INPUT, "none of the selected variants can run here");
}

static bool uses(const ob_job *job, const char *device) {
    for (size_t i = 0; i < json_array_size(job->variants); i++)
        if (ob_is(json_array_get(job->variants, i), "device", device))
            return true;
    return false;
}

bool ob_job_uses_gpu(const ob_job *job) {
    return uses(job, "gpu");
}

// Whoever names the points, or variants of one side only, wants just those. Settings that suit the suite
// but not the search's own point leave no search.
static void list_searches(ob_job *job) {
    const json_t *selection = job->options->selection;
    const bool both = uses(job, "cpu") && uses(job, "gpu");
    if (json_object_get(selection, "sweep") || job->options->cases_from ||
        ob_true_at(selection, "no_search") ||
        (!both && (json_object_get(selection, "variants") || job->options->input.main)))
        return;
    json_auto_t *points = NULL;
    if (ob_list_points(job->options, OB_FOR_SEARCH, &points) == OB_OK)
        json_array_extend(job->searches, points);
}

// Points are dealt out like cards, and then the searches, each whole. Returns how many there were.
static size_t keep_share(json_t *units, size_t first, const ob_options *options) {
    const size_t count = json_array_size(units);
    for (size_t i = count; i-- > 0;)
        if ((int64_t)(first + i) % options->shards != options->shard - 1)
            json_array_remove(units, i);
    return count;
}

ob_status ob_job_open(ob_job *job, const ob_options *options, ob_purpose purpose) {
    *job = (ob_job){.options = options, .variants = json_array(), .searches = json_array()};
    OB_TRY(ob_list_points(options, purpose, &job->points));
    OB_TRY(ob_session_open(&job->session, options, ob_points_threads(job->points)));
    OB_TRY(choose_variants(job, purpose));
    if (purpose == OB_FOR_RUN)
        list_searches(job);
    if (options->shards)
        (void)keep_share(job->searches, keep_share(job->points, 0, options), options);
    return OB_OK;
}

void ob_job_close(ob_job *job) {
    ob_session_close(&job->session);
    json_decref(job->points);
    json_decref(job->searches);
    json_decref(job->variants);
}
