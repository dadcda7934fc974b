#include "answers/answer.h"

#include "answers/estimate.h"
#include "answers/money.h"
#include "answers/sentences.h"
#include "answers/thresholds.h"
#include "answers/verdicts.h"

static ob_compared_case compared(const ob_case *c, ob_price price) {
    return c ? (ob_compared_case){c->name, c->candidate.variant, c->summary.time,
                                  ob_cost_of(price, c->candidate.device, c->summary.time.value),
                                  ob_case_joules(c)}
             : (ob_compared_case){0};
}

// A gain counts by the same rule as a win.
static void add_change(ob_workload_answer *a, ob_change_kind kind, ob_estimate before, ob_estimate after,
                       ob_estimate speedup) {
    const ob_estimate gain = ob_estimate_ratio(before, after);
    size_t place = 0;
    while (place < arrlenu(a->changes) && a->changes[place].time_s <= after.value)
        place++;
    if (gain.low > OB_MARGIN)
        arrins(a->changes, place, ((ob_change){kind, gain.value, after.value, speedup}));
}

static void add_other_setting(ob_workload_answer *a, ob_change_kind kind, const ob_contest *contest,
                              const ob_verdict *v) {
    if (v && v->gpu_case >= 0)
        add_change(a, kind, a->gpu.time, contest->cases[v->gpu_case].summary.time, v->speedup);
}

// Where the point wasn't also run resident, the time that the GPU's case spent computing stands for that.
static void add_kept_data(const ob_study *study, ob_workload_answer *a, const ob_case *gpu) {
    const ob_contest *resident = ob_find_contest(study, &a->point, OB_RESIDENT);
    const ob_phase_times *p = &gpu->findings.phases;
    if (resident && resident->verdicts && resident->verdicts->gpu_case >= 0) {
        add_other_setting(a, OB_KEEP_DATA, resident, resident->verdicts);
    } else if (p->compute_s > 0) {
        const double share = p->compute_s / ob_phases_s(p);
        const ob_estimate time = ob_scaled(a->gpu.time, share);
        add_change(a, OB_KEEP_DATA, a->gpu.time, time, ob_scaled(a->speedup, 1 / share));
    }
}

static void add_gpu(const ob_study *study, ob_evidence *e, ob_workload_answer *a) {
    a->speedup = e->focus.verdict->speedup;
    if (e->today)
        a->speedup_today = e->today == e->cpu ? a->speedup : ob_speedup(e->today, e->gpu);
    a->pays = ob_short_text(e->payoff);
    if (ob_is_price(study->context.price))
        a->cheaper = ob_short_text(e->saving);
    const ob_text best = ob_point_name(ob_axes_of(study, a->point.workload),
                                       &e->payoff.best.contest->point.params, e->payoff.axis);
    a->best = (ob_best_point){ob_intern(best.s), e->payoff.best.verdict->speedup};
    if (a->scenario == OB_RESIDENT)
        return;
    add_kept_data(study, a, e->gpu);
    if (a->memory == OB_PAGEABLE_MEMORY)
        add_other_setting(a, OB_PIN_MEMORY, e->focus.contest,
                          ob_find_verdict(e->focus.contest, OB_PINNED_MEMORY));
}

static ob_workload_answer find_answer(const ob_study *study, const char *workload,
                                      const ob_break_even *break_evens) {
    const ob_price price = study->context.price;
    const ob_judged focus = ob_find_focus(study, workload);
    const ob_contest *contest = focus.contest;
    ob_evidence e = {focus, ob_todays_case(contest), ob_case_at(contest, focus.verdict->cpu_case),
                     ob_case_at(contest, focus.verdict->gpu_case)};
    if (e.gpu)
        e.payoff = ob_find_payoff(study, focus, break_evens, 1);
    if (e.gpu && ob_is_price(price))
        e.saving = ob_find_saving(study, focus);
    ob_workload_answer a = {
        contest->point,
        contest->scenario,
        focus.verdict->memory,
        ob_intern(ob_point_name(ob_axes_of(study, workload), &contest->point.params, e.payoff.axis).s),
        focus.verdict->winner,
        .today = compared(e.today, price),
        .cpu = compared(e.cpu, price),
        .gpu = compared(e.gpu, price)};
    if (e.today)
        add_change(&a, OB_TUNE_CPU, a.today.time, a.cpu.time, (ob_estimate){0});
    if (e.gpu)
        add_gpu(study, &e, &a);
    else
        a.estimate = ob_estimate_gpu(study, focus);
    a.lines = ob_list_sentences(study, &e, &a);
    return a;
}

static double gain_of(const ob_workload_answer *a) {
    return (a->gpu.name ? a->speedup : a->estimate.own.speedup).value;
}

ob_conclusions ob_conclude(const ob_study *study) {
    ob_conclusions all = {ob_find_break_evens(study)};
    const char **workloads = ob_list_judged_workloads(study);
    OB_EACH(workload, workloads) {
        const ob_workload_answer answer = find_answer(study, *workload, all.break_evens);
        size_t rank = 0;
        while (rank < arrlenu(all.answers) && gain_of(&all.answers[rank]) >= gain_of(&answer))
            rank++;
        arrins(all.answers, rank, answer);
    }
    arrfree(workloads);
    return all;
}
