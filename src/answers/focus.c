#include "answers/focus.h"

const char **ob_list_judged_workloads(const ob_study *study) {
    const char **workloads = NULL;
    OB_EACH(contest, study->contests) {
        if ((*contest)->verdicts)
            ob_list_include(&workloads, (*contest)->point.workload);
    }
    return workloads;
}

const ob_case *ob_todays_case(const ob_contest *contest) {
    const ob_case *today = NULL;
    OB_EACH(c, contest->cases) {
        if (ob_case_timed(c) && ob_same(c->candidate.variant, "omp/plain") &&
            (!today || c->candidate.threads > today->candidate.threads))
            today = c;
    }
    return today;
}

// Whether the user left the sizes to the search. With an input file it has none to vary.
static bool is_size_free(const ob_study *study, const ob_axis *size, const ob_params *params) {
    const char **sides = size ? size->params : NULL;
    bool is_free = sides && !ob_params_find(params, "input");
    OB_EACH(side, sides) {
        is_free &= !ob_pair_text(study->context.selection.set, *side);
    }
    return is_free;
}

enum { CRITERIA = 7 };

// The focus is the verdict with the highest of these, the earlier ones counting first.
static void score(const ob_study *study, ob_judged judged, double criteria[CRITERIA]) {
    const ob_contest *contest = judged.contest;
    const ob_verdict *v = judged.verdict;
    const ob_axes *axes = ob_axes_of(study, contest->point.workload);
    const ob_axis *size = ob_find_axis(axes, "size"), *all = axes ? axes->all : NULL;
    const bool scanned = v->origin == OB_SCAN && is_size_free(study, size, &contest->point.params);
    double repetition = 0;
    OB_EACH(axis, all) {
        repetition += axis == size ? 0 : ob_place_on(axis, &contest->point.params);
    }
    const double own[CRITERIA] = {
        v->winner != OB_NO_GPU_MEASURED,
        contest->scenario == OB_ROUND_TRIP ? 2 : contest->scenario == OB_EVERY_STEP,
        v->memory == OB_PAGEABLE_MEMORY,
        scanned ? 2 : v->origin == OB_ASKED,
        scanned ? -repetition : 0,
        ob_todays_case(contest) != NULL,
        scanned ? ob_place_on(size, &contest->point.params) : contest->cases[v->cpu_case].summary.time.value,
    };
    memcpy(criteria, own, sizeof own);
}

static bool scores_higher(const double a[CRITERIA], const double b[CRITERIA]) {
    int i = 0;
    while (i < CRITERIA - 1 && a[i] == b[i])
        i++;
    return a[i] > b[i];
}

// A suite's point that lies on the scanned line, beyond the scan's end, is that line's largest size.
static ob_judged extend_scan(const ob_study *study, ob_judged focus) {
    const ob_axis *size = ob_find_axis(ob_axes_of(study, focus.contest->point.workload), "size");
    if (focus.verdict->origin != OB_SCAN || !is_size_free(study, size, &focus.contest->point.params))
        return focus;
    ob_lines lines = ob_list_lines(study, focus.contest->point.workload, true, 1);
    const ob_line line =
        ob_find_line(&lines, &focus.contest->point, focus.contest->scenario, focus.verdict->memory, size);
    OB_EACH(each, line.verdicts) {
        if (ob_todays_case(each->contest) && (each->verdict->gpu_case < 0) == (focus.verdict->gpu_case < 0) &&
            ob_place_on(size, &each->contest->point.params) > ob_place_on(size, &focus.contest->point.params))
            focus = *each;
    }
    ob_lines_free(&lines);
    return focus;
}

ob_judged ob_find_focus(const ob_study *study, const char *workload) {
    ob_judged focus = {0};
    double best[CRITERIA] = {0}, own[CRITERIA];
    OB_EACH(contest, study->contests) {
        const ob_verdict *verdicts =
            ob_same((*contest)->point.workload, workload) ? (*contest)->verdicts : NULL;
        OB_EACH(v, verdicts) {
            score(study, (ob_judged){*contest, v}, own);
            if (focus.contest && !scores_higher(own, best))
                continue;
            focus = (ob_judged){*contest, v};
            memcpy(best, own, sizeof best);
        }
    }
    return focus.contest ? extend_scan(study, focus) : focus;
}

bool ob_is_around(const ob_study *study, ob_judged focus, const ob_parameter_point *point,
                  ob_scenario scenario, ob_host_memory memory) {
    const ob_parameter_point *own = &focus.contest->point;
    if (!ob_same(point->workload, own->workload) || scenario != focus.contest->scenario ||
        memory != focus.verdict->memory)
        return false;
    const ob_axes *axes = ob_axes_of(study, own->workload);
    const ob_params a = ob_params_off_axes(&point->params, axes), b = ob_params_off_axes(&own->params, axes);
    return ob_params_digest(&a) == ob_params_digest(&b);
}

ob_judged *ob_list_around(const ob_study *study, ob_judged focus) {
    ob_judged *around = NULL;
    OB_EACH(contest, study->contests) {
        OB_EACH(v, (*contest)->verdicts) {
            if (ob_is_around(study, focus, &(*contest)->point, (*contest)->scenario, v->memory))
                arrput(around, ((ob_judged){*contest, v}));
        }
    }
    return around;
}
