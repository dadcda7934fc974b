#include "run/probes.h"

#include "core/json.h"
#include "core/params.h"
#include "host/machine.h"
#include "results/lines.h"

#include <math.h>

enum { RUNG_FACTOR = 8, MOST_QUICK = 512, MOST_FULL = 4096, MOST_MARKS = 24 };

// One line's turn to propose a probe.
typedef struct turn {
    ob_hunt *hunt;
    json_t *entry; // at the line's start
    const char *axis;
    const json_t *names;    // all the axis's parameters, free or not
    const json_t *verdicts; // one for each mark
    const ob_mark *marks;
    size_t count;
    bool headline;
    ob_probe *best;
    double *best_rank;
} turn;

static json_t *params_with(const json_t *params, const json_t *names, int64_t value) {
    json_t *changed = json_copy((json_t *)params);
    for (size_t i = 0; i < json_array_size(names); i++)
        json_object_set_new(changed, ob_text_in(names, i), json_integer(value));
    return changed;
}

static void add_size(ob_hunt *h, int64_t side) {
    const json_t *names = json_object_get(h->axes, "size");
    size_t i = 0;
    while (i < json_array_size(h->ladder) &&
           ob_count_at(json_array_get(h->ladder, i), ob_text_in(names, 0)) < side)
        i++;
    if (side > 0 && ob_count_at(json_array_get(h->ladder, i), ob_text_in(names, 0)) != side)
        json_array_insert_new(h->ladder, i, params_with(json_object_get(h->base, "params"), names, side));
}

void ob_lay_out_hunt(ob_hunt *h, const ob_workload *workload) {
    const ob_options *options = h->suite->job->options;
    json_t *axes = ob_axes_of(h->suite->results->context, workload->name), *names = NULL;
    const char *axis = NULL;
    json_object_foreach(axes, axis, names) {
        for (size_t i = 0; i < json_array_size(names); i++)
            if (!json_object_get(json_object_get(options->selection, "set"), ob_text_in(names, i)) &&
                !(options->input.main && strcmp(axis, "size") == 0))
                json_array_append(ob_json_list(h->axes, axis), json_array_get(names, i));
    }
    names = json_object_get(h->axes, "size");
    const ob_search *own = &workload->search;
    for (int i = 0; names && i < (h->full || !own->quick_sizes ? OB_MAX_SIZES : own->quick_sizes); i++)
        add_size(h, own->sizes[i]);
    for (const ob_point *p = h->full ? workload->full : workload->quick; names && !*own->sizes && p->settings;
         p++) {
        json_auto_t *params = NULL;
        if (ob_params_parse(workload, p->settings, &params) == OB_OK)
            add_size(h, ob_count_at(params, ob_text_in(names, 0)));
    }
    if (json_array_size(h->ladder) == 0)
        json_array_append(h->ladder, json_object_get(h->base, "params"));
    const unsigned scenarios = (unsigned)ob_count_at(h->base, "scenarios");
    h->lead = ob_scenario_names[__builtin_ctz(scenarios & OB_ROUND_TRIP ? OB_ROUND_TRIP : scenarios)];
}

static ob_text key_of(const json_t *entry) {
    return ob_format("%s %s", ob_contest_key(entry).s, ob_text_at(entry, "host_memory"));
}

static size_t count_below(const turn *t, double at) {
    size_t below = 0;
    while (below < t->count && t->marks[below].at < at)
        below++;
    return below;
}

static bool is_marked(const turn *t, double at) {
    const size_t below = count_below(t, at);
    return below < t->count && t->marks[below].at == at;
}

// The headline's lines count most, then resident's; and sizes more than steps.
static double worth(const turn *t, ob_probe_kind kind) {
    if (kind == OB_FILLING)
        return 0.7;
    const double scan = kind == OB_LADDER || kind == OB_FOLLOWING ? 4 : 1;
    if (t->headline)
        return scan;
    const double setting = ob_is(t->entry, "scenario", "resident") ? 0.7 : 0.25;
    return scan * setting * (strcmp(t->axis, "size") == 0 ? 1 : 0.2);
}

// Probes go by what they cost over what they are worth, so a short search has the answers that matter most.
// One whose input the worker has ready is cheaper.
static bool offer(const turn *t, json_t *params, ob_probe_kind kind, size_t rung) {
    const ob_hunt *h = t->hunt;
    json_auto_t *entry = json_copy(t->entry);
    json_object_set(entry, "params", params);
    const double at = ob_place_on(t->names, params);
    const double run_s =
        ob_longer_time_s(t->marks, t->count, at) * (kind == OB_FILLING ? ob_real_at(params, "steps") : 1);
    if (is_marked(t, at) || json_object_get(h->tried, key_of(entry).s))
        return false;
    const bool ready = json_equal(json_object_get(h->suite->job->session.point, "params"), params);
    const double rank = (0.004 + run_s * (ready ? 0.3 : 1)) / worth(t, kind);
    if (rank < *t->best_rank && ob_now_s() + 40 * run_s < h->deadline_s) {
        json_decref(t->best->entry);
        const size_t below = count_below(t, at);
        *t->best = (ob_probe){
            json_incref(entry),
            kind,
            rung,
            {below ? json_array_get(t->verdicts, below - 1) : NULL, json_array_get(t->verdicts, below)}};
        *t->best_rank = rank;
    }
    return true;
}

// Few significant bits keep sizes friendly to vectors and tiles, as people's are, and let lines share points.
static int64_t round_side(double side, size_t dimensions, double (*way)(double)) {
    const double unit = fmax(1, exp2(floor(log2(fmax(side, 1))) - 2 - (double)dimensions));
    return (int64_t)(unit * way(side / unit));
}

static bool offer_within(const turn *t, ob_bracket bracket, double at) {
    const json_t *free_names = json_object_get(t->hunt->axes, t->axis);
    const size_t dimensions = json_array_size(free_names);
    json_auto_t *unit = params_with(json_object_get(t->entry, "params"), free_names, 1);
    const double side = pow(at / ob_place_on(t->names, unit), 1 / (double)dimensions);
    // The nearest whole place may be measured already.
    double (*const ways[])(double) = {round, ceil, floor};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        json_auto_t *params = params_with(unit, free_names, round_side(side, dimensions, ways[i]));
        at = ob_place_on(t->names, params);
        if (at > t->marks[bracket.below].at && at < t->marks[bracket.above].at &&
            offer(t, params, OB_NARROWING, 0))
            return true;
    }
    return false;
}

static void narrow_bracket(const turn *t, ob_bracket bracket) {
    double places[2];
    const size_t count = ob_narrowing_places(t->marks, bracket, places);
    for (size_t i = 0; i < count && !offer_within(t, bracket, places[i]); i++)
        continue;
}

// Ties at a line's start leave open where the GPU first wins, as a bracket does.
static void narrow(const turn *t) {
    if (t->count >= MOST_MARKS)
        return;
    const ob_bracket start = {0, ob_first_win(t->marks, t->count)};
    if (start.above > 0 && start.above < t->count && t->marks[start.above].winner == OB_GPU_SIDE)
        narrow_bracket(t, start);
    for (ob_bracket b = {0}; ob_next_bracket(t->marks, t->count, &b);)
        narrow_bracket(t, b);
}

// Every size is scanned, whoever wins, since a cache's edge can turn the verdict round again.
static void scan_sizes(const turn *t) {
    for (size_t i = 0; i < json_array_size(t->hunt->ladder); i++) {
        json_t *params = json_array_get(t->hunt->ladder, i);
        const double at = ob_place_on(t->names, params);
        if (is_marked(t, at))
            continue;
        if (i == 0 || ob_longer_time_s(t->marks, t->count, at) <= 4 * t->hunt->longest_s)
            (void)offer(t, params,
                        t->headline || ob_is(t->entry, "scenario", "resident") ? OB_LADDER : OB_FOLLOWING, i);
        return;
    }
}

// Two points in each gap of the ladder, with some steps and some effort at once. They show the model how the
// axes act together, and the edges of caches and tiles that the ladder steps over.
static void fill(const turn *t) {
    const ob_hunt *h = t->hunt;
    json_t *sides = json_object_get(h->axes, "size"), *names = NULL;
    for (size_t i = 0; i + 2 < 2 * json_array_size(h->ladder); i++) {
        const json_t *below = json_array_get(h->ladder, i / 2), *above = json_array_get(h->ladder, i / 2 + 1);
        if (!is_marked(t, ob_place_on(t->names, above)))
            return;
        const double low = ob_real_at(below, ob_text_in(sides, 0)),
                     high = ob_real_at(above, ob_text_in(sides, 0));
        const double side = low * pow(high / low, i % 2 ? 2.0 / 3 : 1.0 / 3);
        json_auto_t *params = params_with(below, sides, round_side(side, json_array_size(sides), round));
        const double step_s = ob_longer_time_s(t->marks, t->count, ob_place_on(t->names, above));
        const int64_t count = i % 2 == 0 && 32 * step_s < h->longest_s / 8 ? 32 : 8;
        const char *axis = NULL;
        json_object_foreach(h->axes, axis, names) {
            if (names != sides)
                json_object_set_new(params, ob_text_in(names, 0), json_integer(count));
        }
        if (8 * step_s < h->longest_s / 4)
            (void)offer(t, params, OB_FILLING, 0);
    }
}

// Once the GPU's time has doubled, what it adds each step outweighs the noise in its copies.
static bool is_settled(const ob_mark *marks, size_t count) {
    const ob_mark *last = &marks[count - 1];
    return last->winner == OB_GPU_SIDE || (count > 1 && last->winner == OB_CPU_SIDE &&
                                           last->gpu_s > 2 * marks->gpu_s && isinf(ob_level_at(marks, last)));
}

// The headline climbs on when it is settled, to fill its map.
static void climb(const turn *t) {
    const ob_hunt *h = t->hunt;
    for (int64_t rung = RUNG_FACTOR; rung <= (h->full ? MOST_FULL : MOST_QUICK); rung *= RUNG_FACTOR) {
        const size_t below = count_below(t, (double)rung);
        if (below == 0 || is_marked(t, (double)rung))
            continue;
        const bool settled = is_settled(t->marks, below);
        int64_t value = rung;
        while (value > 1 &&
               ob_longer_time_s(t->marks, t->count, (double)value) > h->longest_s / (settled ? 4 : 1))
            value /= 2;
        json_auto_t *params = params_with(json_object_get(t->entry, "params"), t->names, value);
        if ((double)value > t->marks[below - 1].at && (!settled || (t->headline && value == rung)))
            (void)offer(t, params, OB_RUNG, 0);
        return;
    }
}

static void take_turns(turn t, const json_t *lines) {
    static ob_mark marks[OB_MAX_MARKS];
    const ob_hunt *h = t.hunt;
    json_t *axes = ob_axes_of(h->suite->results->context, ob_text_at(t.entry, "workload")), *names = NULL;
    json_object_foreach(axes, t.axis, names) {
        const bool sizes = strcmp(t.axis, "size") == 0, is_free = json_object_get(h->axes, t.axis);
        for (size_t i = 0; i < (sizes ? 1 : is_free ? json_array_size(h->ladder) : 0); i++) {
            json_object_set(t.entry, "params", json_array_get(h->ladder, i));
            t.names = names;
            t.marks = marks;
            const json_t *line = json_object_get(lines, ob_line_key(t.entry, t.axis, names).s);
            t.verdicts = json_object_get(line, "verdicts");
            t.count = ob_line_marks(h->suite->results, line, marks);
            (sizes ? scan_sizes : climb)(&t);
            if (is_free)
                narrow(&t);
            if (is_free && sizes && t.headline && h->full && h->with_gpu && json_object_get(h->axes, "steps"))
                fill(&t);
        }
    }
}

// Without a GPU only the headline's scenario is scanned, which is enough to set against a recorded GPU.
ob_probe ob_next_probe(ob_hunt *h) {
    const ob_job *job = h->suite->job;
    json_auto_t *lines = ob_list_lines(h->suite->results, !h->with_gpu);
    const int64_t scenarios = ob_count_at(h->base, "scenarios");
    ob_probe best = {0};
    double best_rank = INFINITY;
    for (int bit = 0; ob_scenario_names[bit]; bit++) {
        bool first = true;
        for (const char *const *memory = ob_host_memory_names; *memory && scenarios >> bit & 1; memory++) {
            if (h->with_gpu && !ob_job_wants_memory(job, *memory))
                continue;
            json_auto_t *entry = json_pack("{sO ss ss}", "workload", json_object_get(h->base, "workload"),
                                           "scenario", ob_scenario_names[bit], "host_memory", *memory);
            const bool headline = first && ob_is(entry, "scenario", h->lead);
            if (headline || (h->with_gpu && (first || 1 << bit != OB_RESIDENT)))
                take_turns((turn){h, entry, .headline = headline, .best = &best, .best_rank = &best_rank},
                           lines);
            first = false;
        }
    }
    if (best.entry)
        json_object_set_new(h->tried, key_of(best.entry).s, json_true());
    return best;
}
