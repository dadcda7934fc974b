#include "measure/search.h"

#include "answers/verdicts.h"
#include "host/machine.h"
#include "measure/ceilings.h"
#include "measure/contenders.h"
#include "model/registry.h"

#include <math.h>

// A contest's next round waits for this many turns of others, as long as there are others.
enum { TURNS_BETWEEN = 5 };

// The searches of a quick suite share this many cases, which keeps its file to a few megabytes.
enum { QUICK_CASES = 1950 };

// Less than the suite's, since a search takes many verdicts and its neighbours back each one up.
static ob_effort effort_for(const ob_search_state *s) {
    return (ob_effort){{1, 1, s->full ? 6 : 4}, {3, 0.0003, 0.006}, s->full ? 1.5 : 0.5, 2};
}

// It shares the base's lists.
static ob_planned_point point_at(const ob_search_state *s, const ob_params *params) {
    ob_planned_point point = *s->base;
    point.point.params = *params;
    return point;
}

// A file's point varies only in its steps, and is planned already. A point that the workload refuses only
// once it has run, such as one too chaotic to check, ends its line.
static ob_status measure(ob_search_state *s, const ob_probe *probe) {
    ob_planned_point point = point_at(s, &probe->question.point.params);
    if (!s->queue->job->options->input.main && ob_plan_point(&point.point, (ob_paths){0}, false) != OB_OK)
        return OB_OK;
    ob_status status = ob_ready_point(s->queue, &point);
    if (status == OB_SKIPPED)
        (void)ob_place_in(&s->untimable, ob_point_key(&point.point).s);
    if (status == OB_BAD_INPUT && ob_look_up(s->untimable, ob_message()) < 0) {
        (void)ob_place_in(&s->untimable, ob_message());
        ob_progress_clear();
        ob_note("the search stops short of %s: %s", ob_params_text(&point.point.params, " ").s, ob_message());
    }
    if (status == OB_SKIPPED || status == OB_TOO_BIG || status == OB_BAD_INPUT)
        return OB_OK;
    if (status == OB_WRONG)
        return status;
    ob_case *field = NULL;
    status = ob_choose_contenders(s, probe, &point, &field);
    if (status == OB_OK && field)
        status = ob_enter_contest(s->queue, &point, probe->question.scenario, field, effort_for(s));
    arrfree(field);
    return status;
}

// The contest at the largest scanned size that the CPU's leader does quickly, and on several threads.
static const ob_contest *find_scaling_contest(const ob_search_state *s) {
    const ob_contest *chosen = NULL;
    OB_EACH(size, s->sizes) {
        const ob_planned_point point = point_at(s, size);
        OB_EACH_SCENARIO(scenario, s->base->scenarios & (s->leading | OB_RESIDENT)) {
            const ob_contest *contest = ob_find_contest(s->queue->study, &point.point, scenario);
            const ob_case *cpu = ob_leader(contest, OB_CPU_LINEUP);
            if (cpu && cpu->candidate.threads > 1 && cpu->summary.time.value < s->longest_s / 8)
                chosen = contest;
        }
    }
    return chosen;
}

static ob_status measure_scaling(const ob_search_state *s) {
    const ob_contest *contest = find_scaling_contest(s);
    if (!contest || ob_pair_text(s->queue->job->options->selection.set, "threads") ||
        ob_now_s() > s->queue->deadline_s)
        return OB_OK;
    ob_case *field = NULL,
            c = {.candidate = ob_leader(contest, OB_CPU_LINEUP)->candidate, .origin = OB_SCALING};
    for (c.candidate.threads = 1; c.candidate.threads < s->queue->job->session.threads;
         c.candidate.threads *= 2)
        arrput(field, c);
    const ob_planned_point point = point_at(s, &contest->point.params);
    const ob_status status = ob_enter_contest(s->queue, &point, contest->scenario, field, effort_for(s));
    arrfree(field);
    return status;
}

// Those of an interrupted run may still be owed rounds.
static ob_status enter_earlier_contests(const ob_search_state *s) {
    for (ptrdiff_t i = 0; i < arrlen(s->queue->study->contests); i++) {
        const ob_contest *contest = s->queue->study->contests[i];
        if (!ob_same(contest->point.workload, s->base->point.workload) || !ob_contest_searched(contest))
            continue;
        const ob_planned_point point = point_at(s, &contest->point.params);
        OB_TRY(ob_enter_contest(s->queue, &point, contest->scenario, contest->cases, effort_for(s)));
    }
    return OB_OK;
}

static size_t count_cases(const ob_search_state *s) {
    size_t count = 0;
    OB_EACH(contest, s->queue->study->contests) {
        if (ob_same((*contest)->point.workload, s->base->point.workload) && ob_contest_searched(*contest))
            count += arrlenu((*contest)->cases);
    }
    return count;
}

// A round can turn a tie into a win, and so call for more probes. Contests that are waiting when the time is
// up get a little longer.
static ob_status measure_in_turn(ob_search_state *s) {
    ob_queue *q = s->queue;
    const double grace_s = 0.05 * (s->deadline_s - ob_now_s());
    s->deadline_s -= grace_s;
    for (double stopped_s = q->job->session.stopped_s; ob_now_s() < s->deadline_s + grace_s;) {
        const bool waiting = arrlen(q->waiting) > 0;
        const bool is_due = waiting && q->waiting->since + TURNS_BETWEEN <= q->turns;
        const ob_probe probe = is_due || count_cases(s) >= s->most_cases ? (ob_probe){0} : ob_next_probe(s);
        if (!probe.question.point.workload && !waiting)
            break;
        OB_TRY(probe.question.point.workload ? measure(s, &probe) : ob_take_turn(q));
        s->deadline_s = fmin(s->deadline_s + q->job->session.stopped_s - stopped_s, q->deadline_s);
        stopped_s = q->job->session.stopped_s;
    }
    arrfree(q->waiting);
    return OB_OK;
}

static ob_status search(ob_search_state *s) {
    ob_lay_out_search(s, ob_find_workload(s->base->point.workload));
    if (s->with_gpu ? !s->free_axes.all : !ob_find_axis(&s->free_axes, "size"))
        return OB_OK;
    if (ob_now_s() < s->deadline_s)
        ob_measure_main_ceilings(&s->queue->job->session, s->with_gpu, false,
                                 &s->queue->study->context.machine);
    OB_TRY(enter_earlier_contests(s));
    OB_TRY(measure_in_turn(s));
    const ob_status status = measure_scaling(s);
    arrfree(s->queue->waiting);
    return status;
}

// What the suite's own points leave of the run's time is shared out evenly, and what one search doesn't need
// goes to the next. Without a GPU there are only the sizes to scan.
static double allowance_s(const ob_queue *q, const ob_search_state *s, double start_s, size_t searches_left) {
    const double each_s = s->full ? 80 : 16.5, least_s = s->full ? 30 : 6;
    const double end_s =
        isfinite(q->deadline_s) ? q->deadline_s : start_s + each_s * (double)arrlen(q->job->searches);
    const double share_s = (end_s - ob_now_s()) / (double)searches_left;
    return isfinite(q->deadline_s) ? share_s : s->with_gpu || s->full ? fmax(share_s, least_s) : 4;
}

ob_status ob_run_searches(ob_queue *q) {
    const ob_job *job = q->job;
    const bool full = job->options->selection.suite == OB_FULL_SUITE;
    ob_status status = OB_OK;
    for (size_t i = 0; status == OB_OK && i < arrlenu(job->searches); i++) {
        ob_search_state s = {q, &job->searches[i], ob_job_uses(job, OB_ON_GPU), full, full ? 0.25 : 0.03};
        s.most_cases = full || isfinite(q->deadline_s)
                           ? SIZE_MAX
                           : (size_t)fmin(QUICK_CASES / (double)arrlen(job->searches), 900);
        const double start_s = ob_now_s();
        s.deadline_s = start_s + allowance_s(q, &s, q->progress.start_s + job->session.stopped_s,
                                             arrlenu(job->searches) - i);
        s.case_cost_s = fmax(s.deadline_s - start_s, 0) / (double)s.most_cases;
        q->progress.search_end_s = s.deadline_s;
        status = ob_axes_of(q->study, s.base->point.workload) ? search(&s) : OB_OK;
        ob_spent_on(q->study, s.base->point.workload)->search_s += ob_now_s() - start_s;
        ob_search_state_free(&s);
    }
    return status;
}
