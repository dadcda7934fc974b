#include "answers/lines.h"

#include "answers/verdicts.h"

#include <math.h>

// Wins up to this factor beyond a bracket's ends still say something about its crossing.
static const double reach = 2;

static ob_text line_key(const ob_parameter_point *point, ob_scenario scenario, ob_host_memory memory,
                        const ob_axis *axis) {
    const ob_parameter_point rest = {point->workload, ob_params_without(&point->params, axis)};
    return ob_format("%d %d %s %s", (int)scenario, (int)memory, axis->name, ob_point_key(&rest).s);
}

ob_verdict ob_handicapped(const ob_verdict *verdict, double handicap) {
    ob_verdict v = *verdict;
    if (handicap != 1 && v.winner != OB_NO_GPU_MEASURED) {
        v.speedup = ob_scaled(v.speedup, 1 / handicap);
        v.winner = ob_winner_of(v.speedup);
    }
    return v;
}

// Of two shapes with one size, the first stays.
static void insert(ob_line *line, const ob_contest *contest, const ob_verdict *v) {
    const ob_case *gpu = ob_case_at(contest, v->gpu_case);
    const ob_winner winner = ob_handicapped(v, line->handicap).winner;
    const ob_mark mark = {ob_place_on(line->axis, &contest->point.params),
                          contest->cases[v->cpu_case].summary.time.value,
                          gpu ? line->handicap * gpu->summary.time.value : 0,
                          winner == OB_GPU_WINS   ? OB_GPU_SIDE
                          : winner == OB_CPU_WINS ? OB_CPU_SIDE
                                                  : OB_NEITHER_SIDE};
    size_t i = arrlenu(line->marks);
    while (i > 0 && line->marks[i - 1].at > mark.at)
        i--;
    if (i > 0 && ob_positive_place(line->marks[i - 1].at) == ob_positive_place(mark.at))
        return;
    arrins(line->marks, i, mark);
    arrins(line->verdicts, i, ((ob_judged){contest, v}));
}

static void add_verdict(ob_lines *lines, const ob_axes *axes, const ob_contest *contest, const ob_verdict *v,
                        double handicap) {
    OB_EACH(axis, axes->all) {
        const size_t place =
            ob_place_in(&lines->by_key, line_key(&contest->point, contest->scenario, v->memory, axis).s);
        if (place == arrlenu(lines->all))
            arrput(lines->all, ((ob_line){axis, .handicap = handicap}));
        insert(&lines->all[place], contest, v);
    }
}

ob_lines ob_list_lines(const ob_study *study, const char *workload, bool with_no_gpu, double handicap) {
    ob_lines lines = {0};
    OB_EACH(contest, study->contests) {
        const ob_axes *axes = ob_axes_of(study, (*contest)->point.workload);
        if (!axes || (workload && !ob_same(axes->workload, workload)))
            continue;
        OB_EACH(v, (*contest)->verdicts) {
            if (v->origin != OB_FILLING && (with_no_gpu || v->winner != OB_NO_GPU_MEASURED))
                add_verdict(&lines, axes, *contest, v, handicap);
        }
    }
    return lines;
}

void ob_lines_free(ob_lines *lines) {
    OB_EACH(line, lines->all) {
        arrfree(line->verdicts);
        arrfree(line->marks);
    }
    arrfree(lines->all);
    shfree(lines->by_key);
}

ob_line ob_find_line(const ob_lines *lines, const ob_parameter_point *point, ob_scenario scenario,
                     ob_host_memory memory, const ob_axis *axis) {
    const ptrdiff_t place = ob_look_up(lines->by_key, line_key(point, scenario, memory, axis).s);
    return place < 0 ? (ob_line){axis} : lines->all[place];
}

static void describe(const ob_line *line, size_t place, ob_speedup_point *p) {
    const ob_judged judged = line->verdicts[place];
    p->at = line->marks[place].at;
    p->speedup = ob_handicapped(judged.verdict, line->handicap).speedup;
    p->cpu_rounds = ob_round_times(ob_case_at(judged.contest, judged.verdict->cpu_case), p->cpu_s);
    p->gpu_rounds = ob_round_times(ob_case_at(judged.contest, judged.verdict->gpu_case), p->gpu_s);
    for (size_t i = 0; i < p->gpu_rounds; i++)
        p->gpu_s[i] *= line->handicap;
}

// A sweep may have more ties than a fit takes. They are then thinned evenly.
ob_fitted_crossing ob_fit_bracket(const ob_line *line, ob_bracket b) {
    enum { BESIDE = 3, WITHIN = OB_MAX_FITTED - 2 * BESIDE };
    const ob_mark *marks = line->marks;
    size_t first = b.below, last = b.above;
    while (first > 0 && first + BESIDE > b.below && marks[first - 1].winner == marks[b.below].winner &&
           reach * marks[first - 1].at >= marks[b.below].at)
        first--;
    while (last + 1 < arrlenu(marks) && last < b.above + BESIDE &&
           marks[last + 1].winner == marks[b.above].winner && marks[last + 1].at <= reach * marks[b.above].at)
        last++;
    const size_t stride = (b.above - b.below) / (WITHIN - 2) + 1;
    ob_speedup_point points[OB_MAX_FITTED];
    ob_bracket ends = {b.below - first, 0};
    size_t count = 0;
    for (size_t i = first; i <= last; i++) {
        if (i > b.below && i < b.above && (i - b.below) % stride)
            continue;
        ends.above = i == b.above ? count : ends.above;
        describe(line, i, &points[count++]);
    }
    return ob_fit_crossing(points, count, ends);
}
