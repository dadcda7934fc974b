#include "answers/payoff.h"

#include <math.h>

static ob_text crossing_text(const ob_axis *axis, const ob_crossing *c) {
    const ob_text place = ob_name_place(axis, c->text);
    return *c->interval_text ? ob_format("about %s (%s)", place.s, c->interval_text) : place;
}

// Where the GPU's last stretch of wins on the line begins; INFINITY if it has none.
static double start_of(const ob_break_even *e) {
    for (ptrdiff_t i = arrlen(e->crossings); i-- > 0;)
        if (e->crossings[i].to == OB_GPU_WINS)
            return e->crossings[i].threshold.value;
    return e->crossings || e->outcome == OB_ALWAYS ? e->first_win.at : INFINITY;
}

static bool lasts(const ob_break_even *e) {
    return e->crossings ? arrlast(e->crossings).to == OB_GPU_WINS : e->outcome == OB_ALWAYS;
}

// The size comes before the steps, then a win that lasts before one that ends, and then the earliest start.
static bool tells_more(const ob_axes *axes, const ob_break_even *e, const ob_break_even *other) {
    const ob_axis *size = ob_find_axis(axes, "size");
    if (!ob_same(e->axis, other->axis))
        return ob_find_axis(axes, e->axis) < ob_find_axis(axes, other->axis);
    if (lasts(e) != lasts(other))
        return lasts(e);
    const double start = ceil(start_of(e)), other_start = ceil(start_of(other));
    return start != other_start
               ? start < other_start
               : ob_place_on(size, &e->point.params) < ob_place_on(size, &other->point.params);
}

static ob_text stretch_text(const ob_axes *axes, const ob_break_even *e) {
    const ob_axis *axis = ob_find_axis(axes, e->axis);
    const ptrdiff_t start = arrlen(e->crossings) - (lasts(e) ? 1 : 2);
    const ob_text rest = ob_point_words(axes, &e->point.params, NULL);
    ob_text text = {""};
    if (start >= 0)
        text = ob_format("from %s", crossing_text(axis, &e->crossings[start]).s);
    else if (ob_is_size(axis) || e->first_win.at > 1 || !*rest.s)
        text = ob_format("from %s%s", ob_name_place(axis, e->first_win.text).s,
                         e->first_win.at == e->first.at ? " (the least measured)" : "");
    if (!lasts(e))
        ob_append(&text, " ", "up to %s", crossing_text(axis, &arrlast(e->crossings)).s);
    if (*rest.s)
        ob_append(&text, " ", "at %s", rest.s);
    return text;
}

// Of the points that lie furthest along the axis, the largest; or NULL if they all lie at one place.
static const ob_params *furthest_along(const ob_axis *axis, const ob_axis *size, const ob_judged *around) {
    const ob_params *most = NULL;
    bool varies = false;
    OB_EACH(each, around) {
        const ob_params *params = &each->contest->point.params;
        const double beyond = most ? ob_place_on(axis, params) - ob_place_on(axis, most) : 0;
        varies |= beyond != 0;
        if (!most || beyond > 0 || (beyond == 0 && ob_place_on(size, params) > ob_place_on(size, most)))
            most = params;
    }
    return varies ? most : NULL;
}

// "at n=320", or "anywhere measured, up to n=320 and, at n=20, steps=512"
static ob_text range_text(const ob_axes *axes, ob_judged focus, const ob_judged *around) {
    const ob_axis *all = axes ? axes->all : NULL, *size = ob_find_axis(axes, "size");
    const ob_params *largest = size ? furthest_along(size, size, around) : NULL;
    ob_text ends = {""};
    OB_EACH(axis, all) {
        const ob_params *most = furthest_along(axis, size, around);
        if (!most)
            continue;
        const ob_text end = ob_name_place(axis, ob_place_text(axis, most).s);
        if (largest && ob_place_on(size, most) < ob_place_on(size, largest))
            ob_append(&ends, " and, ", "at %s, %s", ob_name_place(size, ob_place_text(size, most).s).s,
                      end.s);
        else
            ob_append(&ends, " and ", "%s", end.s);
    }
    return *ends.s ? ob_format("anywhere measured, up to %s", ends.s)
                   : ob_format("at %s", ob_point_name(axes, &focus.contest->point.params, NULL).s);
}

// The best point goes by the interval's lower end, so that no lucky round is quoted.
ob_payoff ob_find_payoff(const ob_study *study, ob_judged focus, const ob_break_even *break_evens,
                         double handicap) {
    const ob_axes *axes = ob_axes_of(study, focus.contest->point.workload);
    const ob_break_even *line = NULL;
    OB_EACH(e, break_evens) {
        if (isfinite(start_of(e)) && ob_is_around(study, focus, &e->point, e->scenario, e->memory) &&
            (!line || tells_more(axes, e, line)))
            line = e;
    }
    ob_judged *around = ob_list_around(study, focus);
    ob_payoff payoff = {.best = focus};
    OB_EACH(each, around) {
        payoff.best = each->verdict->speedup.low > payoff.best.verdict->speedup.low ? *each : payoff.best;
    }
    payoff.pays = line || ob_handicapped(payoff.best.verdict, handicap).winner == OB_GPU_WINS;
    payoff.axis = line && !ob_same(line->axis, "size") && start_of(line) > 1 ? line->axis : NULL;
    const ob_text best = ob_format("at %s", ob_point_name(axes, &payoff.best.contest->point.params, NULL).s);
    payoff.where = ob_intern(line          ? stretch_text(axes, line).s
                             : payoff.pays ? best.s
                                           : range_text(axes, focus, around).s);
    arrfree(around);
    return payoff;
}
