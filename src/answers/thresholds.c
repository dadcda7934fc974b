#include "answers/thresholds.h"

#include "answers/causes.h"
#include "answers/lines.h"
#include "answers/verdicts.h"

#include <math.h>

static const ob_params *params_at(const ob_line *l, size_t i) {
    return &l->verdicts[i].contest->point.params;
}

static ob_text place_text(const ob_line *l, size_t i) {
    return ob_name_place(l->axis, ob_place_text(l->axis, params_at(l, i)).s);
}

static ob_line_point point_at(const ob_line *l, size_t i) {
    return (ob_line_point){l->marks[i].at, ob_intern(ob_place_text(l->axis, params_at(l, i)).s),
                           ob_handicapped(l->verdicts[i].verdict, l->handicap).speedup};
}

// Two significant digits. Below 100 that is the first whole number from there on, since that is what wins.
static int64_t rounded(double value) {
    const double unit = pow(10, floor(log10(fmax(value, 10))) - 1);
    return (int64_t)fmin(value < 100 ? ceil(value - 1e-6) : unit * round(value / unit), 1e18);
}

// A place between measured ones, in the shape of the verdict `like`.
static ob_text about(const ob_line *l, size_t like, double at) {
    const double scale = pow(at / l->marks[like].at, 1 / (double)arrlen(l->axis->params));
    ob_text text = {""};
    OB_EACH(name, l->axis->params) {
        ob_append(&text, "×", "%s",
                  ob_grouped_text(rounded(scale * (double)ob_params_count(params_at(l, like), *name))).s);
    }
    return text;
}

static ob_crossing make_crossing(const ob_line *l, ob_bracket b) {
    const ob_fitted_crossing fit = ob_fit_bracket(l, b);
    const ob_text low = about(l, b.above, fit.threshold.low), high = about(l, b.above, fit.threshold.high);
    return (ob_crossing){l->marks[b.above].winner == OB_GPU_SIDE ? OB_GPU_WINS : OB_CPU_WINS,
                         point_at(l, b.below),
                         point_at(l, b.above),
                         (int)(b.above - b.below - 1),
                         fit.threshold,
                         fit.cost,
                         ob_intern(about(l, b.above, fit.threshold.value).s),
                         ob_intern(ob_same(low.s, high.s) ? "" : ob_format("%s to %s", low.s, high.s).s)};
}

static ob_text tell_crossing(const ob_line *l, const ob_crossing *c) {
    const char *side = c->to == OB_GPU_WINS ? "GPU" : "CPU";
    if (!*c->interval_text)
        return ob_format("The %s wins from %s.", side, ob_name_place(l->axis, c->text).s);
    return ob_format("The %s wins from about %s (%s; a wrong choice in that range costs up to %.0f%%).", side,
                     ob_name_place(l->axis, c->text).s, c->interval_text, ceil(100 * c->cost));
}

static ob_text tell_outlook(const ob_line *l) {
    const size_t count = arrlenu(l->marks);
    const ob_mark *last = &arrlast(l->marks), *before = ob_trend_start(l->marks, count);
    if (last->winner == OB_NEITHER_SIDE)
        return ob_format(ob_is_level(arrlast(l->verdicts).verdict->speedup)
                             ? "They are level there"
                             : "There is no clear winner there");
    const double level = ob_level_at(l->marks, count), cpu_s = last->cpu_s - before->cpu_s;
    if (isfinite(level))
        return ob_format("It is gaining, and by that trend would draw level at about %s",
                         ob_name_place(l->axis, about(l, count - 1, level).s).s);
    if (cpu_s <= 0)
        return ob_format("It isn't gaining");
    return ob_format("It isn't gaining, since more %s costs it %s times what it costs the CPU",
                     ob_is_size(l->axis)               ? "data"
                     : ob_same(l->axis->name, "steps") ? "stepping"
                                                       : l->axis->name,
                     ob_figure_text((last->gpu_s - before->gpu_s) / cpu_s).s);
}

static ob_text tell_no_win(const ob_line *l) {
    const ob_judged last = arrlast(l->verdicts);
    return ob_format("The GPU doesn't win up to %s. %s: %s, and %s.", place_text(l, arrlenu(l->marks) - 1).s,
                     tell_outlook(l).s, ob_describe_case(ob_case_at(last.contest, last.verdict->gpu_case)).s,
                     ob_describe_case(ob_case_at(last.contest, last.verdict->cpu_case)).s);
}

// At the place where it takes the fewest runs.
static ob_repayment find_repayment(const ob_line *l) {
    ob_repayment r = {0};
    size_t best = 0;
    for (size_t i = 0; i < arrlenu(l->marks); i++) {
        const ob_verdict *v = l->verdicts[i].verdict;
        if (v->runs_to_repay <= 0 || (r.runs > 0 && v->runs_to_repay >= r.runs))
            continue;
        r = (ob_repayment){l->marks[i].at, v->startup_s, (double)v->runs_to_repay * l->marks[i].cpu_s,
                           v->runs_to_repay};
        best = i;
    }
    if (r.runs > 0)
        r.reason = ob_intern(
            ob_format("At %s, the GPU's start-up of %s is repaid by %s run%s, or %s of the CPU's work.",
                      place_text(l, best).s, ob_seconds_text(r.startup_s).s, ob_grouped_text(r.runs).s,
                      r.runs > 1 ? "s" : "", ob_seconds_text(r.cpu_s).s)
                .s);
    return r;
}

static ob_break_even make_break_even(const ob_line *l) {
    const size_t count = arrlenu(l->marks), first = ob_first_win(l->marks, count);
    const ob_contest *contest = l->verdicts->contest;
    ob_break_even e = {.point = {contest->point.workload, ob_params_without(&contest->point.params, l->axis)},
                       .scenario = contest->scenario,
                       .memory = l->verdicts->verdict->memory,
                       .axis = l->axis->name,
                       .first = point_at(l, 0),
                       .last = point_at(l, count - 1),
                       .first_win = first < count ? point_at(l, first) : (ob_line_point){0},
                       .repayment = find_repayment(l)};
    ob_text reason = {""};
    for (ob_bracket b = {0}; ob_next_bracket(l->marks, count, &b);) {
        arrput(e.crossings, make_crossing(l, b));
        ob_append(&reason, " ", "%s", tell_crossing(l, &arrlast(e.crossings)).s);
    }
    if (first == count) {
        e.outcome = OB_ALL_TIES;
        reason = ob_format("There is no clear winner from %s to %s.", place_text(l, 0).s,
                           place_text(l, count - 1).s);
    } else if (!e.crossings && l->marks[first].winner == OB_GPU_SIDE) {
        e.outcome = OB_ALWAYS;
        reason = ob_format("The GPU wins from %s, and the CPU nowhere in the range measured.",
                           place_text(l, first).s);
    } else if (!e.crossings) {
        e.outcome = OB_NEVER;
        reason = tell_no_win(l);
    }
    e.reason = ob_intern(reason.s);
    return e;
}

// Every line begins at the least steps and effort. Others would only join points that lie on those.
static bool starts_at_base(const ob_line *l, const ob_lines *lines, const ob_axes *axes) {
    OB_EACH(each, l->verdicts) {
        OB_EACH(axis, axes->all) {
            const ob_line across = ob_find_line(lines, &each->contest->point, each->contest->scenario,
                                                each->verdict->memory, axis);
            if (!ob_is_size(axis) && axis != l->axis && across.verdicts &&
                across.verdicts->verdict != each->verdict)
                return false;
        }
    }
    return true;
}

// A size at which the GPU wins at once needs no second verdict to say so.
static bool says_something(const ob_line *l) {
    return arrlen(l->marks) > 1 || (!ob_is_size(l->axis) && l->marks->winner == OB_GPU_SIDE &&
                                    l->verdicts->verdict->origin == OB_SCAN);
}

static bool has_searched_verdict(const ob_line *l) {
    OB_EACH(each, l->verdicts) {
        if (each->verdict->origin != OB_ASKED)
            return true;
    }
    return false;
}

// Where there was a search, a suite's few points with other settings would add only coarser answers.
ob_break_even *ob_find_handicapped_break_evens(const ob_study *study, const char *only, double handicap) {
    ob_lines lines = ob_list_lines(study, only, false, handicap);
    const char **searched = NULL;
    ob_break_even *all = NULL;
    OB_EACH(l, lines.all) {
        if (has_searched_verdict(l))
            ob_list_include(&searched, l->verdicts->contest->point.workload);
    }
    OB_EACH(l, lines.all) {
        const char *workload = l->verdicts->contest->point.workload;
        if (says_something(l) && (has_searched_verdict(l) || !ob_list_has(searched, workload)) &&
            starts_at_base(l, &lines, ob_axes_of(study, workload)))
            arrput(all, make_break_even(l));
    }
    arrfree(searched);
    ob_lines_free(&lines);
    return all;
}

ob_break_even *ob_find_break_evens(const ob_study *study) {
    return ob_find_handicapped_break_evens(study, NULL, 1);
}
