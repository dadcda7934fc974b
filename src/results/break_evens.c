#include "results/break_evens.h"

#include "core/json.h"
#include "core/params.h"
#include "results/lines.h"
#include "results/verdicts.h"

#include <math.h>

typedef struct line {
    const ob_results *results;
    const char *axis;
    const json_t *names, *verdicts;
    const ob_mark *marks;
    size_t count;
} line;

static const json_t *params_at(const line *l, size_t i) {
    return json_object_get(json_array_get(l->verdicts, i), "params");
}

// "300×300", "count=4,096" or "steps=8"
static ob_text place_text(const line *l, size_t i) {
    const bool named = json_array_size(l->names) == 1;
    return ob_format("%s%s%s", named ? ob_text_in(l->names, 0) : "", named ? "=" : "",
                     ob_place_text(l->names, params_at(l, i)).s);
}

static json_t *end_of(const line *l, size_t i) {
    const json_t *verdict = json_array_get(l->verdicts, i);
    return json_pack("{sf ss sO? sO?}", "at", l->marks[i].at, "text",
                     ob_place_text(l->names, params_at(l, i)).s, "speedup",
                     json_object_get(verdict, "speedup"), "speedup_ci95",
                     json_object_get(verdict, "speedup_ci95"));
}

static ob_text tell_crossing(const line *l, ob_bracket b) {
    const double low = l->marks[b.below].at, high = l->marks[b.above].at;
    const bool wide = high > OB_BRACKET_AIM * low && high > low + 1;
    return ob_format("The %s takes the lead between %s and %s%s.",
                     l->marks[b.above].winner == OB_GPU_SIDE ? "GPU" : "CPU", place_text(l, b.below).s,
                     place_text(l, b.above).s,
                     b.above > b.below + 1 ? ", with ties between"
                     : wide                ? "; nothing between was measured"
                                           : "");
}

// From the last mark and one well before it, since near ones differ by little more than their noise.
static ob_text tell_outlook(const line *l) {
    const ob_mark *last = &l->marks[l->count - 1], *before = last - 1;
    while (before > l->marks && before->at > last->at / 3)
        before--;
    if (last->winner == OB_NEITHER_SIDE)
        return ob_format("They are level there");
    const double level = ob_level_at(before, last), cpu_s = last->cpu_s - before->cpu_s;
    if (isfinite(level) && level > last->at)
        return ob_format("It is gaining, and by that trend would draw level at %s times that",
                         ob_figure_text(level / last->at).s);
    if (cpu_s <= 0 || last->gpu_s - before->gpu_s < cpu_s)
        return ob_format("It isn't gaining");
    return ob_format("It isn't gaining, since more %s costs it %s times what it costs the CPU",
                     strcmp(l->axis, "size") == 0    ? "data"
                     : strcmp(l->axis, "steps") == 0 ? "stepping"
                                                     : l->axis,
                     ob_figure_text((last->gpu_s - before->gpu_s) / cpu_s).s);
}

static ob_text tell_never(const line *l) {
    const json_t *last = json_array_get(l->verdicts, l->count - 1);
    return ob_format("The GPU doesn't win from %s to %s. %s: %s, and %s.", place_text(l, 0).s,
                     place_text(l, l->count - 1).s, tell_outlook(l).s,
                     ob_describe_case(ob_finalist(l->results, last, "gpu_case")).s,
                     ob_describe_case(ob_finalist(l->results, last, "cpu_case")).s);
}

// At the place where it takes the fewest runs.
static json_t *find_repayment(const line *l) {
    size_t best = 0;
    double fewest = INFINITY;
    for (size_t i = 0; i < l->count; i++) {
        const double runs = ob_real_at(json_array_get(l->verdicts, i), "runs_to_repay");
        if (runs > 0 && runs < fewest)
            best = i, fewest = runs;
    }
    if (isinf(fewest))
        return json_null();
    const double startup_s = ob_real_at(json_array_get(l->verdicts, best), "startup_s");
    const double cpu_s = fewest * l->marks[best].cpu_s;
    const ob_text reason =
        ob_format("At %s, the GPU's start-up of %s is repaid by %s run%s, or %s of the CPU's work.",
                  place_text(l, best).s, ob_seconds_text(startup_s).s, ob_grouped_text((int64_t)fewest).s,
                  fewest > 1 ? "s" : "", ob_seconds_text(cpu_s).s);
    return json_pack("{sf so sI so ss}", "at", l->marks[best].at, "startup_s", ob_json_figure(startup_s),
                     "runs", (json_int_t)fewest, "cpu_s", ob_json_figure(cpu_s), "reason", reason.s);
}

static json_t *make_entry(const line *l) {
    json_t *crossings = json_array();
    ob_text reason = {""};
    for (ob_bracket b = {0}; ob_next_bracket(l->marks, l->count, &b);) {
        json_array_append_new(crossings, json_pack("{ss so so sI}", "to",
                                                   l->marks[b.above].winner == OB_GPU_SIDE ? "gpu" : "cpu",
                                                   "below", end_of(l, b.below), "above", end_of(l, b.above),
                                                   "ties", (json_int_t)(b.above - b.below - 1)));
        reason = ob_format("%s%s%s", reason.s, *reason.s ? " " : "", tell_crossing(l, b).s);
    }
    const size_t first = ob_first_win(l->marks, l->count);
    const char *outcome = "bracket";
    if (first == l->count) {
        outcome = "tie";
        reason = ob_format("They are level from %s to %s.", place_text(l, 0).s, place_text(l, first - 1).s);
    } else if (!*reason.s && l->marks[first].winner == OB_GPU_SIDE) {
        outcome = "always";
        reason = ob_format("The GPU wins from %s, and the CPU nowhere in the range measured.",
                           place_text(l, first).s);
    } else if (!*reason.s) {
        outcome = "never";
        reason = tell_never(l);
    }
    const json_t *verdict = json_array_get(l->verdicts, 0);
    return json_pack("{ss so ss ss ss ss so so so so so so}", "workload", ob_text_at(verdict, "workload"),
                     "params", ob_params_without(params_at(l, 0), l->names), "scenario",
                     ob_text_at(verdict, "scenario"), "host_memory", ob_text_at(verdict, "host_memory"),
                     "axis", l->axis, "outcome", outcome, "first", end_of(l, 0), "last",
                     end_of(l, l->count - 1), "first_win", first < l->count ? end_of(l, first) : json_null(),
                     "crossings", crossings, "reason", ob_json_text(reason.s), "repayment",
                     find_repayment(l));
}

// Every line begins at the least steps and effort. Others would only join points that lie on those.
static bool starts_at_base(const line *l, const json_t *lines) {
    const char *axis = NULL;
    json_t *names = NULL;
    json_t *axes = ob_axes_of(l->results->context, ob_text_at(json_array_get(l->verdicts, 0), "workload"));
    for (size_t i = 0; i < l->count; i++) {
        const json_t *verdict = json_array_get(l->verdicts, i);
        json_object_foreach(axes, axis, names) {
            const json_t *across = json_object_get(lines, ob_line_key(verdict, axis, names).s);
            if (strcmp(axis, "size") != 0 && strcmp(axis, l->axis) != 0 &&
                json_array_get(json_object_get(across, "verdicts"), 0) != verdict)
                return false;
        }
    }
    return true;
}

// A size at which the GPU wins at once needs no second verdict to say so.
static bool says_something(const line *l) {
    return l->count > 1 || (strcmp(l->axis, "size") != 0 && l->marks->winner == OB_GPU_SIDE &&
                            ob_is(json_array_get(l->verdicts, 0), "searched", "scan"));
}

// Where there was a search, a suite's few points with other settings add only coarser answers.
static bool is_superseded(const line *l, const json_t *searched) {
    for (size_t i = 0; i < l->count; i++)
        if (json_object_get(json_array_get(l->verdicts, i), "searched"))
            return false;
    return ob_true_at(searched, ob_text_at(json_array_get(l->verdicts, 0), "workload"));
}

void ob_find_break_evens(ob_results *results) {
    static ob_mark marks[OB_MAX_MARKS];
    json_auto_t *lines = ob_list_lines(results, false);
    json_array_clear(results->break_evens);
    const char *key = NULL;
    json_t *each = NULL;
    json_auto_t *searched = json_object();
    size_t i = 0;
    json_array_foreach(results->verdicts, i, each) {
        if (json_object_get(each, "searched"))
            json_object_set_new(searched, ob_text_at(each, "workload"), json_true());
    }
    json_object_foreach(lines, key, each) {
        const line l = {results,
                        ob_text_at(each, "axis"),
                        json_object_get(each, "names"),
                        json_object_get(each, "verdicts"),
                        marks,
                        ob_line_marks(results, each, marks)};
        if (says_something(&l) && !is_superseded(&l, searched) && starts_at_base(&l, lines))
            json_array_append_new(results->break_evens, make_entry(&l));
    }
}
