// Which variants a command takes, and whether the machine meets what it requires.
#include "measure/job.h"

#include <fnmatch.h>

static const ob_machine *machine_of(const ob_job *job) {
    return &job->session.described.machine;
}

static bool has_workload(const ob_job *job, const char *workload) {
    OB_EACH(point, job->points) {
        if (ob_same(point->point.workload, workload))
            return true;
    }
    return false;
}

// A bare backend's name means all its variants, and in `solve` its plain one.
static ob_text full_pattern(const ob_job *job, const char *pattern, ob_purpose purpose) {
    const bool bare = ob_find_backend(machine_of(job), pattern) != NULL;
    return ob_format("%s%s", pattern, !bare ? "" : purpose == OB_FOR_SOLVE ? "/plain" : "/*");
}

// Adds to `wanted` the names of the variants that the pattern matches, and of their backends. A backend that
// isn't built has no variants, and is added if the pattern's first part matches its name.
static ob_status mark(const ob_job *job, const char *pattern, const char ***wanted) {
    const char **known = NULL;
    bool matched = false;
    const ob_text first_part = ob_format("%.*s", (int)strcspn(pattern, "/"), pattern);
    OB_EACH(backend, machine_of(job)->backends) {
        arrput(known, backend->name);
        if (backend->built || !strchr(pattern, '/') || fnmatch(first_part.s, backend->name, 0) != 0 ||
            ob_same(first_part.s, "*"))
            continue;
        ob_list_include(wanted, backend->name);
        matched = true;
    }
    OB_EACH(variant, job->session.described.variants) {
        if (!has_workload(job, variant->workload))
            continue;
        arrput(known, variant->name);
        if (fnmatch(pattern, variant->name, 0) != 0)
            continue;
        ob_list_include(wanted, variant->name);
        ob_list_include(wanted, variant->backend);
        matched = true;
    }
    const ob_status status = matched ? OB_OK : ob_unknown_among("variant", pattern, known, arrlenu(known));
    arrfree(known);
    return status;
}

static ob_status check_requirements(const ob_job *job, const char **wanted) {
    OB_EACH(name, job->options->required_backends) {
        const ob_backend_info *backend = ob_find_backend(machine_of(job), *name);
        if (!backend->built)
            return ob_fail(OB_UNAVAILABLE, "%s is required, but %s", *name, backend->reason);
    }
    if (!job->options->require_gpu)
        return OB_OK;
    bool any_built = false;
    OB_EACH(backend, machine_of(job)->backends) {
        any_built |= backend->for_gpu && backend->built;
        if (backend->for_gpu && ob_list_has(wanted, backend->name) && ob_device_of(backend) != OB_ON_GPU)
            return ob_fail(OB_UNAVAILABLE, "a GPU is required, but %s has none (%s)", backend->name,
                           backend->reason);
    }
    return any_built || job->options->selection.variants
               ? OB_OK
               : ob_fail(OB_UNAVAILABLE,
                         "a GPU is required, but no GPU backend is built; see `offbench doctor`");
}

// Timing the host offload device says nothing about any GPU, so `run` uses it only when asked by name.
static bool can_run(const ob_job *job, const ob_backend_info *backend, ob_purpose purpose) {
    return backend->usable && (job->options->selection.variants || purpose != OB_FOR_RUN ||
                               ob_device_of(backend) != OB_ON_HOST_OFFLOAD);
}

static ob_status choose_variants(ob_job *job, ob_purpose purpose, const char ***wanted) {
    const char **patterns = job->options->selection.variants;
    OB_EACH(pattern, patterns) {
        OB_TRY(mark(job, full_pattern(job, *pattern, purpose).s, wanted));
    }
    if (!patterns)
        OB_TRY(mark(job, purpose == OB_FOR_SOLVE ? "omp/*" : "*", wanted));
    OB_TRY(check_requirements(job, *wanted));
    OB_EACH(backend, machine_of(job)->backends) {
        if (ob_list_has(*wanted, backend->name) && !can_run(job, backend, purpose))
            ob_note("leaving out %s: %s", backend->name, backend->reason);
    }
    OB_EACH(variant, job->session.described.variants) {
        if (ob_list_has(*wanted, variant->name) && has_workload(job, variant->workload) &&
            can_run(job, ob_find_backend(machine_of(job), variant->backend), purpose))
            arrput(job->variants, *variant);
    }
    return job->variants ? OB_OK : ob_fail(OB_BAD_INPUT, "none of the selected variants can run here");
}

bool ob_job_uses(const ob_job *job, ob_place device) {
    OB_EACH(variant, job->variants) {
        if (ob_device_of(ob_find_backend(machine_of(job), variant->backend)) == device)
            return true;
    }
    return false;
}

// Whoever names the points, or variants of one side only, wants just those. Settings that suit the suite
// but not the search's own point leave no search.
static void list_searches(ob_job *job) {
    const ob_selection *selection = &job->options->selection;
    const bool both = ob_job_uses(job, OB_ON_CPU) && ob_job_uses(job, OB_ON_GPU);
    if (selection->sweep || job->options->cases_from || selection->no_search ||
        (!both && (selection->variants || job->options->input.main)))
        return;
    if (ob_list_points(job->options, OB_FOR_SEARCH, &job->searches) != OB_OK)
        ob_points_free(&job->searches);
}

// Points are dealt out like cards, and then the searches, each whole. Returns how many there were.
static size_t keep_share(ob_planned_point *units, size_t first, ob_shard shard) {
    const size_t count = arrlenu(units);
    for (size_t i = count; i-- > 0;) {
        if ((first + i) % (size_t)shard.count + 1 == (size_t)shard.number)
            continue;
        ob_point_free(&units[i]);
        arrdel(units, i);
    }
    return count;
}

ob_status ob_job_open(ob_job *job, const ob_options *options, ob_purpose purpose) {
    job->options = options;
    OB_TRY(ob_list_points(options, purpose, &job->points));
    job->session = (ob_session){options, ob_points_threads(job->points),
                                .refuses_shared_gpu = options->require_gpu && purpose == OB_FOR_RUN};
    OB_TRY(ob_session_open(&job->session));
    const char **wanted = NULL;
    const ob_status status = choose_variants(job, purpose, &wanted);
    arrfree(wanted);
    OB_TRY(status);
    if (purpose == OB_FOR_RUN)
        list_searches(job);
    if (options->shard.count)
        (void)keep_share(job->searches, keep_share(job->points, 0, options->shard), options->shard);
    return OB_OK;
}

void ob_job_close(ob_job *job) {
    ob_session_close(&job->session);
    ob_points_free(&job->points);
    ob_points_free(&job->searches);
    arrfree(job->variants);
}
