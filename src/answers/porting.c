#include "answers/porting.h"

#include "answers/thresholds.h"

#include <math.h>

// The GPU wins from these on, up to a size that is infinite if it goes on winning.
typedef struct region {
    double size, steps, until;
} region;

static bool gpu_wins(const ob_contest *contest) {
    const ob_verdict *verdict = ob_find_verdict(contest, OB_PAGEABLE_MEMORY);
    return verdict && verdict->winner == OB_GPU_WINS;
}

// The fastest case of a variant. A port for omp may take what was tuned on pthreads, which has the same ways.
static const ob_case *case_of(const ob_contest *contest, const char *backend, const char *strategy) {
    const ob_case *best = NULL;
    OB_EACH(c, contest->cases) {
        const bool fits = ob_same(backend, "omp") ? c->candidate.device == OB_ON_CPU
                                                  : ob_same(ob_backend_of(&c->candidate), backend);
        if (fits && ob_case_ranked(c) && c->findings.choices &&
            ob_same(ob_strategy_of(&c->candidate), strategy) &&
            (!best || c->summary.time.value < best->summary.time.value))
            best = c;
    }
    return best;
}

// Over all points at which both ran, and at which the port would if there are such.
static const char *better_strategy(const ob_study *study, const char *workload, const char *backend) {
    double lead[2] = {0};
    bool ran[2] = {false};
    OB_EACH(contest, study->contests) {
        const ob_case *tuned = case_of(*contest, backend, "tuned"),
                      *resident = case_of(*contest, backend, "resident");
        if (!ob_same((*contest)->point.workload, workload))
            continue;
        ran[0] |= tuned != NULL, ran[1] |= resident != NULL;
        if (tuned && resident)
            lead[gpu_wins(*contest) != ob_same(backend, "omp")] +=
                log(tuned->summary.time.value / resident->summary.time.value);
    }
    return ran[1] && (!ran[0] || (lead[1] != 0 ? lead[1] : lead[0]) > 0) ? "resident" : "tuned";
}

static void choose_case(const ob_study *study, const char *workload, ob_port_plan *plan) {
    const char *strategy = better_strategy(study, workload, plan->backend);
    const ob_axis *size = ob_find_axis(ob_axes_of(study, workload), "size");
    OB_EACH(each, study->contests) {
        const ob_contest *contest = *each;
        const ob_case *c = case_of(contest, plan->backend, strategy);
        if (!ob_same(contest->point.workload, workload))
            continue;
        if (!plan->contest || (c && (!plan->chosen || ob_place_on(size, &contest->point.params) >
                                                          ob_place_on(size, &plan->contest->point.params)))) {
            plan->contest = contest;
            plan->chosen = c;
        }
    }
}

// Adds where a line says that the GPU wins. More steps only ever help a GPU that wins with fewer.
static void add_regions(const ob_break_even *line, const ob_axis *size, region **regions) {
    const bool along_size = ob_same(line->axis, "size");
    const double other = along_size ? (double)ob_params_count(&line->point.params, "steps")
                                    : ob_place_on(size, &line->point.params);
    double from = line->outcome == OB_ALWAYS || (line->crossings && line->crossings->to == OB_CPU_WINS)
                      ? line->first.at
                      : INFINITY;
    OB_EACH(crossing, line->crossings) {
        if (crossing->to == OB_CPU_WINS && along_size)
            arrput(*regions, ((region){from, other, crossing->threshold.value}));
        from = crossing->to == OB_GPU_WINS ? crossing->threshold.value : INFINITY;
    }
    if (isfinite(from))
        arrput(*regions, (along_size ? (region){from, other, INFINITY} : (region){other, from, INFINITY}));
}

static bool is_within(const region *a, const region *b) {
    return a->size >= b->size && a->steps >= b->steps && a->until <= b->until;
}

// A parameter whose name an option has too is recorded with an underscore after it.
static ob_text size_text(const ob_axis *size) {
    ob_text text = {""};
    OB_EACH(name, size->params) {
        const bool renamed =
            !strcmp(*name, "threads_") || !strcmp(*name, "copy_") || !strcmp(*name, "input_");
        ob_append(&text, " * ", "%.*s", (int)strlen(*name) - renamed, *name);
    }
    return text;
}

// A call copies its data in and out, so only that scenario counts; and without `steps`, only one step.
// Returns whether the GPU was measured so, and gives the condition, which is empty if it never won.
static bool find_condition(const ob_study *study, const char *workload, bool takes_steps,
                           ob_text *condition) {
    const ob_axis *size = ob_find_axis(ob_axes_of(study, workload), "size");
    ob_break_even *lines = ob_find_break_evens(study);
    region *regions = NULL;
    bool measured = false;
    OB_EACH(line, lines) {
        if (ob_same(line->point.workload, workload) && line->scenario == OB_ROUND_TRIP &&
            line->memory == OB_PAGEABLE_MEMORY &&
            (takes_steps || ob_params_count(&line->point.params, "steps") == 1))
            measured = true, add_regions(line, size, &regions);
    }
    OB_EACH(r, regions) {
        bool needed = true;
        OB_EACH(other, regions) {
            needed &= !is_within(r, other) || (is_within(other, r) && other >= r);
        }
        ob_text own = {""};
        if (size && size->params)
            ob_append(&own, "", "%s >= %.0f", size_text(size).s, r->size);
        if (size && size->params && isfinite(r->until))
            ob_append(&own, " && ", "%s < %.0f", size_text(size).s, r->until);
        if (r->steps > 1)
            ob_append(&own, " && ", "steps >= %.0f", r->steps);
        if (needed && strlen(condition->s) + strlen(own.s) + 8 < sizeof condition->s)
            ob_append(condition, " || ", arrlen(regions) > 1 ? "(%s)" : "%s", *own.s ? own.s : "1");
    }
    arrfree(regions);
    ob_break_evens_free(&lines);
    return measured;
}

ob_status ob_plan_port(const ob_study *study, const char *workload, const char *backend, bool takes_steps,
                       ob_port_plan *plan) {
    ob_text condition = {""}, words = {""};
    const bool on_line = find_condition(study, workload, takes_steps, &condition);
    bool measured = false, won = *condition.s;
    OB_EACH(contest, study->contests) {
        const ob_verdict *verdict = ob_find_verdict(*contest, OB_PAGEABLE_MEMORY);
        if (!ob_same((*contest)->point.workload, workload) || !verdict ||
            verdict->winner == OB_NO_GPU_MEASURED)
            continue;
        measured = true;
        won |= !on_line && verdict->winner == OB_GPU_WINS;
    }
    *plan = (ob_port_plan){backend ? backend : measured && !won ? "omp" : "omp-target"};
    const bool for_gpu = !ob_same(plan->backend, "omp");
    choose_case(study, workload, plan);
    if (!plan->contest)
        return ob_fail(OB_BAD_INPUT, "the results have no case of %s", workload);
    if (!backend && !for_gpu)
        ob_append(&words, " ", "The GPU didn't win with the copies included, so this is the CPU's best.");
    if (plan->chosen)
        ob_append(&words, " ", "Its loops run as %s did best at %s, on %s.", plan->chosen->candidate.variant,
                  ob_params_text(&plan->contest->point.params, " ").s,
                  for_gpu ? study->context.machine.gpu.name : study->context.machine.cpu.name);
    else
        ob_append(&words, " ",
                  "The results have no %s, so its loops have default shapes, which were never timed.",
                  for_gpu && !measured ? "GPU" : ob_format("%s/tuned", plan->backend).s);
    if (for_gpu && *condition.s)
        ob_append(&words, " ", "The GPU won, copies included, where %s.", condition.s);
    else if (for_gpu && measured && !won)
        ob_append(&words, " ",
                  "The GPU never won with the copies included, yet this port runs on it at every size.");
    else if (for_gpu)
        ob_append(&words, " ", "No threshold was measured, so it runs on the GPU at every size.");
    plan->condition = for_gpu && *condition.s ? ob_intern(condition.s) : NULL;
    plan->words = ob_intern(words.s);
    return OB_OK;
}
