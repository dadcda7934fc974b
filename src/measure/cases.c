// From a point and the job's variants to cases.
#include "measure/job.h"

#include <fnmatch.h>

// Nothing crosses the link in `resident`, so one kind of host memory stands for both.
static void add_offloaded(ob_case **cases, const ob_job *job, const ob_planned_point *point,
                          const ob_variant_info *variant, ob_scenario scenario, ob_candidate c) {
    const ob_selection *selection = &job->options->selection;
    const bool pageable = ob_wants_memory(selection, OB_PAGEABLE_MEMORY);
    c.threads = variant->uses_pool ? job->session.threads : 1;
    if (scenario == OB_RESIDENT) {
        c.memory = pageable ? OB_PAGEABLE_MEMORY : OB_PINNED_MEMORY;
        arrput(*cases, (ob_case){.candidate = c});
        return;
    }
    ob_candidate staged = c;
    staged.copy = OB_STAGED_COPY;
    staged.threads = job->session.threads;
    if (pageable && point->copies >> OB_STAGED_COPY & 1 && (!variant->copies_itself || variant->uses_pool))
        arrput(*cases, (ob_case){.candidate = staged});
    c.copy = OB_DIRECT_COPY;
    if (pageable && point->copies >> OB_DIRECT_COPY & 1)
        arrput(*cases, (ob_case){.candidate = c});
    c.memory = OB_PINNED_MEMORY;
    if (ob_wants_memory(selection, OB_PINNED_MEMORY))
        arrput(*cases, (ob_case){.candidate = c});
}

static bool suits(const ob_planned_point *point, const ob_variant_info *variant) {
    if (!ob_same(variant->workload, point->point.workload))
        return false;
    ob_text globs = ob_format("%s", point->variants);
    char *rest = NULL;
    for (const char *glob = strtok_r(globs.s, " ", &rest); glob; glob = strtok_r(NULL, " ", &rest))
        if (fnmatch(glob, variant->name, 0) == 0)
            return true;
    return false;
}

static void keep_repeated(ob_case **cases, const ob_planned_point *point, ob_scenario scenario) {
    for (size_t i = arrlenu(*cases); i-- > 0;) {
        ob_case *c = &(*cases)[i];
        const ob_text key = ob_candidate_key(&c->candidate, point->threads[0]);
        const ob_repeated_case *earlier = NULL;
        OB_EACH(each, point->only) {
            earlier = each->scenario == scenario && ob_same(each->key, key.s) ? each : earlier;
        }
        if (!earlier) {
            arrdel(*cases, i);
            continue;
        }
        c->origin = earlier->origin;
        c->earlier_s = earlier->time_s;
    }
}

ob_case *ob_list_cases(const ob_job *job, const ob_planned_point *point, ob_scenario scenario) {
    ob_case *cases = NULL;
    OB_EACH(variant, job->variants) {
        if (!suits(point, variant))
            continue;
        const ob_backend_info *backend = ob_find_backend(&job->session.described.machine, variant->backend);
        ob_candidate c = {variant->name, ob_device_of(backend), .threads = 1, .unranked = variant->unranked};
        if (backend->for_gpu)
            add_offloaded(&cases, job, point, variant, scenario, c);
        for (ptrdiff_t i = 0; !backend->for_gpu && i < (backend->threaded ? arrlen(point->threads) : 1);
             i++) {
            c.threads = backend->threaded ? point->threads[i] : 1;
            arrput(cases, (ob_case){.candidate = c});
        }
    }
    if (point->only)
        keep_repeated(&cases, point, scenario);
    return cases;
}
