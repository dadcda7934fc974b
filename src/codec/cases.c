// The result file's "cases", and their rows under "benchmarks".
#include "codec/layouts.h"

#include "host/pool.h"

#include <math.h>

// A case with what the file puts beside it, or in another form.
typedef struct entry {
    ob_case c;
    ob_parameter_point point; // with `threads` and `copy`
    ob_scenario scenario;
    double *medians_s, *fork_joins_s; // lists, with a value for each round
    unsigned *round_flags;
    bool finalist;
    double items_per_s, joules;
} entry;

static const ob_field case_fields[] = {
    {"name", OB_TEXT_FIELD, offsetof(entry, c.name), OB_REQUIRED},
    {NULL, OB_INLINE_FIELD, offsetof(entry, point), .layout = &ob_point_layout},
    {"variant", OB_TEXT_FIELD, offsetof(entry, c.candidate.variant), OB_REQUIRED},
    {"scenario", OB_FLAG_FIELD, offsetof(entry, scenario), OB_REQUIRED, .names = ob_scenario_names},
    {"host_memory", OB_CHOICE_FIELD, offsetof(entry, c.candidate.memory), OB_REQUIRED,
     .names = ob_host_memory_names},
    {"device", OB_CHOICE_FIELD, offsetof(entry, c.candidate.device), OB_REQUIRED, .names = ob_place_names},
    {"unranked", OB_BOOL_FIELD, offsetof(entry, c.candidate.unranked), OB_SPARSE},
    {"searched", OB_CHOICE_FIELD, offsetof(entry, c.origin), OB_SPARSE, .names = ob_origin_names},
    {"dropped", OB_BOOL_FIELD, offsetof(entry, c.dropped), OB_SPARSE},
    {"status", OB_CHOICE_FIELD, offsetof(entry, c.outcome), OB_REQUIRED, .names = ob_outcome_names},
    {"reason", OB_TEXT_FIELD, offsetof(entry, c.reason)},
};
static const ob_layout case_layout = OB_LAYOUT(entry, case_fields);

static const ob_field timed_fields[] = {
    {"median_s", OB_ESTIMATE_FIELD, offsetof(entry, c.summary.time), OB_REQUIRED, .interval_key = "ci95_s"},
    {"medians_s", OB_FIGURE_FIELD, offsetof(entry, medians_s), OB_MANY},
    {"fork_joins_s", OB_FIGURE_FIELD, offsetof(entry, fork_joins_s), OB_MANY | OB_SPARSE},
    {"round_flags", OB_FLAGS_FIELD, offsetof(entry, round_flags), OB_MANY | OB_SPARSE,
     .names = ob_flag_names},
    {"samples", OB_INT_FIELD, offsetof(entry, c.samples)},
    {"sample_error", OB_FIGURE_FIELD, offsetof(entry, c.spread), OB_SPARSE},
    {"finalist", OB_BOOL_FIELD, offsetof(entry, finalist)},
    {NULL, OB_INLINE_FIELD, offsetof(entry, c.findings), .layout = &ob_findings_layout},
    {"items_per_s", OB_FIGURE_FIELD, offsetof(entry, items_per_s)},
    {"flags", OB_FLAGS_FIELD, offsetof(entry, c.summary.flags), .names = ob_flag_names},
};
static const ob_layout timed_layout = OB_LAYOUT(entry, timed_fields);

static const ob_field cause_fields[] = {
    {"bound_by", OB_CHOICE_FIELD, offsetof(ob_cause, bound), .names = ob_bound_names},
    {"nearest_ceiling", OB_CHOICE_FIELD, offsetof(ob_cause, nearest), .names = ob_bound_names},
    {"ceiling_share", OB_FIGURE_FIELD, offsetof(ob_cause, share)},
};
static const ob_layout cause_layout = OB_LAYOUT(ob_cause, cause_fields);

static const ob_field energy_parts[] = {
    {"cpu_joules", OB_FIGURE_FIELD, offsetof(ob_energy, cpu_joules), OB_NULLABLE},
    {"gpu_joules", OB_FIGURE_FIELD, offsetof(ob_energy, gpu_joules), OB_NULLABLE},
    {"cpu_assumed", OB_BOOL_FIELD, offsetof(ob_energy, cpu_assumed)},
};
static const ob_layout energy_parts_layout = OB_LAYOUT(ob_energy, energy_parts);

static const ob_field energy_fields[] = {
    {"joules", OB_FIGURE_FIELD, offsetof(entry, joules), OB_NULLABLE},
    {"energy", OB_OBJECT_FIELD, offsetof(entry, c.energy), .layout = &energy_parts_layout},
};
static const ob_layout energy_layout = OB_LAYOUT(entry, energy_fields);

static void free_rounds(entry *e) {
    arrfree(e->medians_s);
    arrfree(e->fork_joins_s);
    arrfree(e->round_flags);
}

json_t *ob_encode_case(const ob_contest *contest, const ob_case *c) {
    entry e = {
        *c, {contest->point.workload, ob_case_params(&contest->point, &c->candidate)}, contest->scenario};
    json_t *object = ob_encode(&case_layout, &e);
    if (!ob_case_timed(c)) {
        if (c->findings.max_error != 0)
            json_object_set_new(object, "max_error", ob_json_figure(c->findings.max_error));
        return object;
    }
    unsigned any_flags = 0;
    OB_EACH(r, c->rounds) {
        arrput(e.medians_s, r->time_s);
        arrput(e.round_flags, r->flags);
        if (r->fork_join_s > 0)
            arrput(e.fork_joins_s, r->fork_join_s);
        any_flags |= r->flags;
    }
    if (!any_flags)
        arrfree(e.round_flags);
    e.c.spread = ob_case_rounds(c) == 1 ? round(1e3 * c->spread) / 1e3 : 0;
    e.finalist = ob_is_finalist(contest, c);
    e.items_per_s = c->findings.counts.items / c->summary.time.value;
    (void)ob_encode_into(object, &timed_layout, &e);
    e.joules = ob_case_joules(c);
    if (c->energy.metered)
        (void)ob_encode_into(object, &energy_layout, &e);
    free_rounds(&e);
    return c->candidate.device == OB_ON_HOST_OFFLOAD
               ? object
               : ob_encode_into(object, &cause_layout, &c->summary.cause);
}

json_t *ob_encode_row(const ob_case *c, int round) {
    const ob_round *r = &c->rounds[round];
    return json_pack("{so so ss si si si sI so so ss}", "name", ob_json_text(c->name), "run_name",
                     ob_json_text(c->name), "run_type", "iteration", "repetitions", ob_case_rounds(c),
                     "repetition_index", round, "threads", 1, "iterations", (json_int_t)r->iterations,
                     "real_time", ob_json_figure(1e9 * r->time_s), "cpu_time", ob_json_figure(1e9 * r->cpu_s),
                     "time_unit", "ns");
}

// Files of 0.1.0 have a row for each sample, not for each round, and the first of them no list of rounds.
static void restore_rounds(entry *e, const json_t *rows) {
    if (!e->medians_s)
        arrput(e->medians_s, e->c.summary.time.value);
    for (size_t i = 0; i < arrlenu(e->medians_s); i++) {
        const json_t *row = json_array_get(rows, i);
        arrput(e->c.rounds,
               ((ob_round){e->medians_s[i], 1e-9 * json_number_value(json_object_get(row, "cpu_time")),
                           json_integer_value(json_object_get(row, "iterations")),
                           i < arrlenu(e->fork_joins_s) ? e->fork_joins_s[i] : 0,
                           i < arrlenu(e->round_flags) ? e->round_flags[i] : 0}));
    }
}

static ob_status decode_times(const json_t *object, const json_t *rows, entry *e) {
    ob_summary *summary = &e->c.summary;
    OB_TRY(ob_decode(object, &timed_layout, e));
    OB_TRY(ob_decode(object, &cause_layout, &summary->cause));
    OB_TRY(ob_decode(object, &energy_layout, e));
    e->c.energy.metered = json_object_get(object, "energy") != NULL;
    restore_rounds(e, rows);
    const ob_counts *n = &e->c.findings.counts;
    const double amounts[] = {n->items, n->flops, n->bytes_moved, n->bytes_in, n->bytes_out};
    for (size_t i = 0; i < sizeof amounts / sizeof *amounts; i++)
        if (!(amounts[i] >= 0 && amounts[i] < 1e30))
            return ob_fail(OB_BAD_INPUT, ".counts should be numbers from 0 up");
    // In files of 0.1.0 the interval is that of the samples. An interruption stretches it upward only.
    const ob_estimate t = summary->time;
    if (!json_object_get(object, "nearest_ceiling")) {
        e->c.spread = fmin(fabs(log(t.value / t.low)), fabs(log(t.high / t.value))) / 2;
        summary->cause.nearest = summary->cause.bound;
    }
    return OB_OK;
}

static ob_status take_candidate(ob_params *params, ob_candidate *candidate) {
    const int64_t threads = ob_params_count(params, "threads");
    const ob_value *copy = ob_params_find(params, "copy");
    int way = OB_NO_COPY;
    if (threads < 1 || threads > OB_MAX_THREADS)
        return ob_fail(OB_BAD_INPUT, ".params.threads should be a whole number from 1 to %d", OB_MAX_THREADS);
    if (copy && ob_choose("copy", ob_value_text(*copy).s, ob_copy_names, &way) != OB_OK)
        return ob_fail(OB_BAD_INPUT, ".params.copy should be direct or staged");
    candidate->threads = (int)threads;
    candidate->copy = (ob_copy_way)way;
    ob_params_remove(params, "threads");
    ob_params_remove(params, "copy");
    return OB_OK;
}

static ob_status check_axes(const ob_axes *axes, const ob_params *params) {
    const ob_axis *all = axes ? axes->all : NULL;
    OB_EACH(axis, all) {
        OB_EACH(name, axis->params) {
            const ob_value *value = ob_params_find(params, *name);
            if (!value || value->kind != OB_COUNT || value->count < (ob_same(*name, "steps") ? 1 : 0))
                return ob_fail(OB_BAD_INPUT, ".params.%s should be a count", *name);
        }
    }
    return OB_OK;
}

static ob_status decode_entry(const json_t *object, const json_t *rows, ob_study *study, entry *e) {
    OB_TRY(ob_decode(object, &case_layout, e));
    OB_TRY(take_candidate(&e->point.params, &e->c.candidate));
    ob_note_axes(study, e->point.workload);
    OB_TRY(check_axes(ob_axes_of(study, e->point.workload), &e->point.params));
    if (ob_case_timed(&e->c))
        OB_TRY(decode_times(object, rows, e));
    if (ob_find_case(ob_find_contest(study, &e->point, e->scenario), &e->c.candidate))
        return ob_fail(OB_BAD_INPUT, " is the same case as an earlier one");
    e->c.stored = ob_json_stored(object);
    for (size_t i = 0; i < json_array_size(rows); i++)
        arrput(e->c.stored_rows, ob_json_stored(json_array_get(rows, i)));
    return OB_OK;
}

ob_status ob_decode_case(const json_t *object, const json_t *rows, ob_study *study) {
    entry e = {.finalist = false};
    const ob_status status = decode_entry(object, rows, study, &e);
    if (status == OB_OK)
        (void)ob_add_case(ob_open_contest(study, &e.point, e.scenario), e.c);
    else
        ob_case_free(&e.c);
    free_rounds(&e);
    return status;
}
