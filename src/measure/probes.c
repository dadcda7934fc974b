#include "measure/probes.h"

#include "answers/lines.h"
#include "host/machine.h"

#include <math.h>

// Steps and effort go up by this factor: in any case to the suite's usual end, and on to the last while the
// GPU is gaining.
enum { CLIMB_FACTOR = 8, QUICK_END = 512, FULL_END = 4096, LAST_END = 1 << 21 };

// A crossing gets more points until its interval spans this factor, or this many lie near it.
static const double interval_aim = 1.35;
enum { MOST_NEAR = 6, MOST_ON_LINE = 28 };

// A trend is followed if it draws level within this factor of the last place.
static const double trend_reach = 64;

// One line's turn to propose a probe.
typedef struct turn {
    ob_search_state *search;
    ob_question start; // of the line
    ob_line line;
    size_t count; // of its marks
    bool headline;
    ob_probe *best;
    double *best_rank;
} turn;

static ob_text key_of(const ob_question *q) {
    return ob_format("%d %s", (int)q->memory, ob_contest_key(&q->point, q->scenario).s);
}

static size_t count_below(const turn *t, double at) {
    size_t below = 0;
    while (below < t->count && t->line.marks[below].at < at)
        below++;
    return below;
}

static bool is_marked(const turn *t, double at) {
    const size_t below = count_below(t, at);
    return below < t->count && t->line.marks[below].at == at;
}

static double longer_time_s(const turn *t, double at) {
    return ob_longer_time_s(t->line.marks, t->count, at);
}

// The smallest sizes are the cheapest to add steps to, and those at which steps never repay the GPU. So one
// line at the workload's usual size mustn't wait for them.
static bool may_find_first_win(const turn *t) {
    const ob_search_state *s = t->search;
    const ob_axis *size = ob_find_axis(&s->free_axes, "size");
    return t->headline && t->count > 0 && t->line.marks[t->count - 1].winner != OB_GPU_SIDE &&
           ob_place_on(size, &t->start.point.params) == ob_place_on(size, &s->base->point.params);
}

// The headline's lines count most, then resident's; and sizes more than steps. A crossing that has been found
// is worth fixing before another line is begun.
static double worth(const turn *t, ob_probe_kind kind) {
    if (kind == OB_BETWEEN_SIZES)
        return 0.3;
    const double setting = t->headline ? 1 : t->start.scenario == OB_RESIDENT ? 0.5 : 0.15;
    const double line = t->headline || ob_is_size(t->line.axis) ? setting : setting / 8;
    const bool leads = kind == OB_FULL_SCAN || (kind == OB_CLIMB && may_find_first_win(t));
    return leads ? 10 * line : kind == OB_NEAR_CROSSING ? 1.5 * sqrt(line) : line;
}

static double cases_in(ob_probe_kind kind) {
    return kind == OB_FULL_SCAN ? 25 : 6;
}

// Of the probe's first round, going by the next lower verdict on its line. A round of a case is a few
// milliseconds of overhead, a few runs, and the resets and checks of its data.
static double predict_cost_s(const turn *t, const ob_params *params, ob_probe_kind kind, size_t below) {
    const double at = ob_place_on(t->line.axis, params), cases = cases_in(kind);
    const double run_s =
        longer_time_s(t, at) * (kind == OB_BETWEEN_SIZES ? (double)ob_params_count(params, "steps") : 1);
    if (below == 0)
        return cases * (0.004 + 4 * run_s);
    const ob_judged lower = t->line.verdicts[below - 1];
    const double lower_at = t->line.marks[below - 1].at;
    const double bytes =
        (double)ob_case_at(lower.contest, lower.verdict->cpu_case)->findings.counts.bytes_held *
        (ob_is_size(t->line.axis) ? at / ob_positive_place(lower_at) : 1);
    const double reference_s = lower.contest->reference_s * run_s / longer_time_s(t, lower_at);
    return cases * (0.004 + 4 * run_s + bytes / 1e10) + reference_s;
}

// Probes go by what they cost over what they are worth, so a short search has the answers that matter most.
// None may take over half of the time that is left. Returns false if this one has been made.
static bool offer(const turn *t, const ob_params *params, ob_probe_kind kind, const ob_params *smaller) {
    const ob_search_state *s = t->search;
    ob_question question = t->start;
    question.point.params = *params;
    const double at = ob_place_on(t->line.axis, params);
    if (is_marked(t, at) || ob_look_up(s->tried, key_of(&question).s) >= 0)
        return false;
    const size_t below = count_below(t, at);
    const double cost_s = predict_cost_s(t, params, kind, below);
    // A size beyond the usual ones is only a hope.
    const double rank = (cost_s + cases_in(kind) * s->case_cost_s) / worth(t, kind) *
                        (smaller && smaller + 1 >= s->sizes + s->usual_sizes ? 4 : 1);
    if (rank < *t->best_rank && ob_now_s() + 2 * cost_s < s->deadline_s) {
        *t->best = (ob_probe){question,
                              kind,
                              smaller,
                              {below ? t->line.verdicts[below - 1].contest : NULL,
                               below < t->count ? t->line.verdicts[below].contest : NULL}};
        *t->best_rank = rank;
    }
    return true;
}

// Few significant bits keep sizes friendly to vectors and tiles, as people's are, and let lines share points.
static int64_t round_side(double side, size_t dimensions, double (*way)(double)) {
    const double unit = fmax(1, exp2(floor(log2(fmax(side, 1))) - 2 - (double)dimensions));
    return (int64_t)(unit * way(side / unit));
}

static bool is_beside_mark(const turn *t, double at) {
    OB_EACH(mark, t->line.marks) {
        if (fabs(log(ob_positive_place(at) / ob_positive_place(mark->at))) < 0.06)
            return true;
    }
    return false;
}

// At the nearest whole place that has no measurement beside it yet, strictly between `low` and `high`.
static bool offer_near(const turn *t, double at, double low, double high) {
    const ob_axis *free_axis = ob_find_axis(&t->search->free_axes, t->line.axis->name);
    const size_t dimensions = arrlenu(free_axis->params);
    const ob_params unit = ob_params_with(&t->start.point.params, free_axis, 1);
    const double side = pow(at / ob_place_on(t->line.axis, &unit), 1 / (double)dimensions);
    double (*const ways[])(double) = {round, ceil, floor};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        const ob_params params = ob_params_with(&unit, free_axis, round_side(side, dimensions, ways[i]));
        at = ob_place_on(t->line.axis, &params);
        if (at > low && at < high && !is_beside_mark(t, at) && offer(t, &params, OB_NEAR_CROSSING, NULL))
            return true;
    }
    return false;
}

// First at the threshold itself, and then at its interval's ends, which lie further out the flatter the line
// is.
static void narrow_crossing(const turn *t, ob_bracket b) {
    const ob_estimate e = ob_fit_bracket(&t->line, b).threshold;
    const size_t near =
        count_below(t, fmax(e.high, 1.5 * e.value)) - count_below(t, fmin(e.low, e.value / 1.5));
    if (e.high <= interval_aim * e.low || near >= MOST_NEAR)
        return;
    const double places[] = {e.value,        e.low,         e.high,       e.value / 1.15,
                             e.value * 1.15, e.value / 1.4, e.value * 1.4};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        if (offer_near(t, places[i], t->line.marks[b.below].at, t->line.marks[b.above].at))
            return;
}

// Ties at a line's start leave open where the GPU first wins, as a bracket does.
static void narrow(const turn *t) {
    const ob_mark *marks = t->line.marks;
    if (!marks || t->count >= MOST_ON_LINE)
        return;
    const size_t first = ob_first_win(marks, t->count);
    if (first > 0 && first < 4 && first < t->count && marks[first].winner == OB_GPU_SIDE) {
        const double tie = marks[first - 1].at, win = marks[first].at;
        if (win > 1.5 * tie)
            (void)offer_near(t, sqrt(ob_positive_place(tie) * win), tie, win);
    }
    for (ob_bracket b = {0}; ob_next_bracket(marks, t->count, &b);)
        narrow_crossing(t, b);
}

static bool is_gaining(const ob_mark *marks, size_t count) {
    return count > 0 && marks[count - 1].gpu_s > 0 && marks[count - 1].winner != OB_GPU_SIDE &&
           ob_level_at(marks, count) < trend_reach * marks[count - 1].at;
}

// At the two smallest sizes a resident run is little but launches, which the quick suite shows only once, in
// the headline's setting.
static bool enters_every_variant(const turn *t, size_t size) {
    const ob_search_state *s = t->search;
    return (size < s->usual_sizes || !s->with_gpu) &&
           (t->headline || (t->start.scenario == OB_RESIDENT && (s->full || size >= 2)));
}

// The usual sizes are all scanned, whoever wins, since a cache's edge can turn the verdict round again.
static void scan_sizes(const turn *t) {
    const ob_search_state *s = t->search;
    for (size_t i = 0; i < arrlenu(s->sizes); i++) {
        const ob_parameter_point point = {t->start.point.workload, s->sizes[i]};
        const double at = ob_place_on(t->line.axis, &point.params);
        if (is_marked(t, at) || ob_look_up(s->untimable, ob_point_key(&point).s) >= 0)
            continue;
        const size_t below = count_below(t, at);
        if ((below == 0 || longer_time_s(t, at) <= 4 * s->longest_s) &&
            (i < s->usual_sizes || is_gaining(t->line.marks, below)))
            (void)offer(t, &point.params, enters_every_variant(t, i) ? OB_FULL_SCAN : OB_OTHER_SCAN,
                        i ? &s->sizes[i - 1] : NULL);
        return;
    }
}

// Two points in each gap between the sizes, with some steps and some effort at once. They show the prediction
// how the axes act together, and the edges of caches and tiles that the scan steps over.
static void fill(const turn *t) {
    const ob_search_state *s = t->search;
    const ob_axis *sides = ob_find_axis(&s->free_axes, "size");
    for (size_t i = 0; i + 2 < 2 * s->usual_sizes; i++) {
        const ob_params *below = &s->sizes[i / 2], *above = below + 1;
        if (!is_marked(t, ob_place_on(t->line.axis, above)))
            return;
        const double low = (double)ob_params_count(below, sides->params[0]),
                     high = (double)ob_params_count(above, sides->params[0]);
        const double side = low * pow(high / low, i % 2 ? 2.0 / 3 : 1.0 / 3);
        ob_params params = ob_params_with(below, sides, round_side(side, arrlenu(sides->params), round));
        const double step_s = longer_time_s(t, ob_place_on(t->line.axis, above));
        OB_EACH(axis, s->free_axes.all) {
            if (axis != sides)
                params = ob_params_with(&params, axis, i % 2 == 0 && 32 * step_s < s->longest_s / 8 ? 32 : 8);
        }
        if (8 * step_s < s->longest_s / 4)
            (void)offer(t, &params, OB_BETWEEN_SIZES, NULL);
    }
}

// More steps won't change the winner. Once the GPU's time has doubled, what it adds each step outweighs the
// noise in its copies, and the trend can be trusted.
static bool is_settled(const ob_mark *marks, size_t count) {
    const ob_mark *last = &marks[count - 1];
    return last->winner == OB_GPU_SIDE || (last->winner == OB_CPU_SIDE && last->gpu_s > 2 * marks->gpu_s &&
                                           isinf(ob_level_at(marks, count)));
}

// In the headline's setting steps are added past the crossing too, so that the pay-off map has points on both
// sides.
static void climb(const turn *t) {
    const ob_search_state *s = t->search;
    for (int64_t next = CLIMB_FACTOR; next <= LAST_END; next *= CLIMB_FACTOR) {
        const size_t below = count_below(t, (double)next);
        if (below == 0 || is_marked(t, (double)next))
            continue;
        if (next > (s->full ? FULL_END : QUICK_END) && !is_gaining(t->line.marks, below))
            return;
        const bool settled = is_settled(t->line.marks, below);
        int64_t value = next;
        while (value > 1 && longer_time_s(t, (double)value) > s->longest_s / (settled ? 4 : 1))
            value /= 2;
        const ob_params params = ob_params_with(&t->start.point.params, t->line.axis, value);
        if ((double)value > t->line.marks[below - 1].at && (!settled || (t->headline && value == next)))
            (void)offer(t, &params, OB_CLIMB, NULL);
        return;
    }
}

static void take_turns(turn t, const ob_lines *lines) {
    const ob_search_state *s = t.search;
    OB_EACH(axis, ob_axes_of(s->queue->study, t.start.point.workload)->all) {
        const bool sizes = ob_is_size(axis), is_free = ob_find_axis(&s->free_axes, axis->name);
        for (size_t i = 0; i < (sizes ? 1 : is_free && s->with_gpu ? arrlenu(s->sizes) : 0); i++) {
            t.start.point.params = s->sizes[i];
            t.line = ob_find_line(lines, &t.start.point, t.start.scenario, t.start.memory, axis);
            t.count = arrlenu(t.line.marks);
            (sizes ? scan_sizes : climb)(&t);
            if (is_free)
                narrow(&t);
            if (is_free && sizes && t.headline && s->full && s->with_gpu &&
                ob_find_axis(&s->free_axes, "steps"))
                fill(&t);
        }
    }
}

// Without a GPU only the headline's scenario is scanned, which is enough to set against a recorded GPU.
ob_probe ob_next_probe(ob_search_state *s) {
    ob_lines lines = ob_list_lines(s->queue->study, s->base->point.workload, !s->with_gpu, 1);
    ob_probe best = {0};
    double best_rank = INFINITY;
    OB_EACH_SCENARIO(scenario, s->base->scenarios) {
        bool first = true;
        for (ob_host_memory memory = 0; memory < OB_HOST_MEMORIES; memory++) {
            if (s->with_gpu && !ob_wants_memory(&s->queue->job->options->selection, memory))
                continue;
            const bool headline = first && scenario == s->leading;
            if (headline || (s->with_gpu && (first || scenario != OB_RESIDENT)))
                take_turns(
                    (turn){s, {s->base->point, scenario, memory}, .headline = headline, &best, &best_rank},
                    &lines);
            first = false;
        }
    }
    ob_lines_free(&lines);
    if (best.question.point.workload)
        (void)ob_place_in(&s->tried, key_of(&best.question).s);
    return best;
}
