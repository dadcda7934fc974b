// The result file's "verdicts", "ratios" and "break_evens".
#include "codec/layouts.h"

typedef struct entry {
    ob_parameter_point point;
    ob_scenario scenario;
    ob_verdict verdict;
    const char *cpu_variant, *gpu_variant, *cpu_case, *gpu_case;
    ob_ratio ratio;
} entry;

static const ob_field verdict_fields[] = {
    {NULL, OB_INLINE_FIELD, offsetof(entry, point), .layout = &ob_point_layout},
    {"scenario", OB_FLAG_FIELD, offsetof(entry, scenario), OB_REQUIRED, .names = ob_scenario_names},
    {"host_memory", OB_CHOICE_FIELD, offsetof(entry, verdict.memory), OB_REQUIRED,
     .names = ob_host_memory_names},
    {"winner", OB_CHOICE_FIELD, offsetof(entry, verdict.winner), OB_REQUIRED, .names = ob_winner_names},
    {"cpu_variant", OB_TEXT_FIELD, offsetof(entry, cpu_variant), OB_REQUIRED},
    {"gpu_variant", OB_TEXT_FIELD, offsetof(entry, gpu_variant), OB_NULLABLE},
    {"speedup", OB_ESTIMATE_FIELD, offsetof(entry, verdict.speedup), OB_NULLABLE,
     .interval_key = "speedup_ci95"},
    {"cores_used", OB_INT_FIELD, offsetof(entry, verdict.cores_used)},
    {"cores_present", OB_INT_FIELD, offsetof(entry, verdict.cores_present)},
    {"cpu_case", OB_TEXT_FIELD, offsetof(entry, cpu_case), OB_REQUIRED},
    {"gpu_case", OB_TEXT_FIELD, offsetof(entry, gpu_case), OB_NULLABLE},
    {"reason", OB_TEXT_FIELD, offsetof(entry, verdict.reason)},
    {"searched", OB_CHOICE_FIELD, offsetof(entry, verdict.origin), OB_SPARSE, .names = ob_origin_names},
    {"startup_s", OB_FIGURE_FIELD, offsetof(entry, verdict.startup_s), OB_SPARSE},
    {"runs_to_repay", OB_COUNT_FIELD, offsetof(entry, verdict.runs_to_repay), OB_SPARSE},
};
static const ob_layout verdict_layout = OB_LAYOUT(entry, verdict_fields);

// Files of 0.1.0 have the figure without its interval.
static const ob_field first_port_fields[] = {
    {"first_port_speedup", OB_ESTIMATE_FIELD, offsetof(ob_verdict, first_port), OB_NULLABLE,
     .interval_key = "first_port_speedup_ci95"},
};
static const ob_layout first_port_layout = OB_LAYOUT(ob_verdict, first_port_fields);

static const ob_field bare_first_port_fields[] = {
    {"first_port_speedup", OB_FIGURE_FIELD, offsetof(ob_verdict, first_port.value)},
};
static const ob_layout bare_first_port_layout = OB_LAYOUT(ob_verdict, bare_first_port_fields);

static const ob_field ratio_fields[] = {
    {NULL, OB_INLINE_FIELD, offsetof(entry, point), .layout = &ob_point_layout},
    {"scenario", OB_FLAG_FIELD, offsetof(entry, scenario), OB_REQUIRED, .names = ob_scenario_names},
    {"host_memory", OB_CHOICE_FIELD, offsetof(entry, ratio.memory), OB_REQUIRED,
     .names = ob_host_memory_names},
    {"copy", OB_CHOICE_FIELD, offsetof(entry, ratio.copy), OB_NULLABLE, .names = ob_copy_names},
    {"strategy", OB_TEXT_FIELD, offsetof(entry, ratio.strategy), OB_REQUIRED},
    {"searched", OB_CHOICE_FIELD, offsetof(entry, ratio.origin), OB_SPARSE, .names = ob_origin_names},
    {"ratio", OB_ESTIMATE_FIELD, offsetof(entry, ratio.ratio), OB_REQUIRED, .interval_key = "ratio_ci95"},
};
static const ob_layout ratio_layout = OB_LAYOUT(entry, ratio_fields);

static const ob_field line_point_fields[] = {
    {"at", OB_EXACT_FIELD, offsetof(ob_line_point, at)},
    {"text", OB_TEXT_FIELD, offsetof(ob_line_point, text)},
    {"speedup", OB_ESTIMATE_FIELD, offsetof(ob_line_point, speedup), .interval_key = "speedup_ci95"},
};
static const ob_layout line_point_layout = OB_LAYOUT(ob_line_point, line_point_fields);

static const ob_field crossing_fields[] = {
    {"to", OB_CHOICE_FIELD, offsetof(ob_crossing, to), .names = ob_winner_names},
    {"threshold", OB_ESTIMATE_FIELD, offsetof(ob_crossing, threshold), .interval_key = "threshold_ci95"},
    {"threshold_cost", OB_FIGURE_FIELD, offsetof(ob_crossing, cost)},
    {"threshold_text", OB_TEXT_FIELD, offsetof(ob_crossing, text)},
    {"threshold_ci95_text", OB_TEXT_FIELD, offsetof(ob_crossing, interval_text)},
    {"below", OB_OBJECT_FIELD, offsetof(ob_crossing, below), .layout = &line_point_layout},
    {"above", OB_OBJECT_FIELD, offsetof(ob_crossing, above), .layout = &line_point_layout},
    {"ties", OB_INT_FIELD, offsetof(ob_crossing, ties)},
};
static const ob_layout crossing_layout = OB_LAYOUT(ob_crossing, crossing_fields);

static const ob_field repayment_fields[] = {
    {"at", OB_EXACT_FIELD, offsetof(ob_repayment, at)},
    {"startup_s", OB_FIGURE_FIELD, offsetof(ob_repayment, startup_s)},
    {"runs", OB_COUNT_FIELD, offsetof(ob_repayment, runs)},
    {"cpu_s", OB_FIGURE_FIELD, offsetof(ob_repayment, cpu_s)},
    {"reason", OB_TEXT_FIELD, offsetof(ob_repayment, reason)},
};
static const ob_layout repayment_layout = OB_LAYOUT(ob_repayment, repayment_fields);

static const char *const outcome_names[] = {"bracket", "always", "never", "tie", NULL};

static const ob_field break_even_fields[] = {
    {NULL, OB_INLINE_FIELD, offsetof(ob_break_even, point), .layout = &ob_point_layout},
    {"scenario", OB_FLAG_FIELD, offsetof(ob_break_even, scenario), .names = ob_scenario_names},
    {"host_memory", OB_CHOICE_FIELD, offsetof(ob_break_even, memory), .names = ob_host_memory_names},
    {"axis", OB_TEXT_FIELD, offsetof(ob_break_even, axis)},
    {"outcome", OB_CHOICE_FIELD, offsetof(ob_break_even, outcome), .names = outcome_names},
    {"first", OB_OBJECT_FIELD, offsetof(ob_break_even, first), .layout = &line_point_layout},
    {"last", OB_OBJECT_FIELD, offsetof(ob_break_even, last), .layout = &line_point_layout},
    {"first_win", OB_OBJECT_FIELD, offsetof(ob_break_even, first_win), OB_NULLABLE,
     .layout = &line_point_layout},
    {"crossings", OB_OBJECT_FIELD, offsetof(ob_break_even, crossings), OB_MANY, .layout = &crossing_layout},
    {"reason", OB_TEXT_FIELD, offsetof(ob_break_even, reason)},
    {"repayment", OB_OBJECT_FIELD, offsetof(ob_break_even, repayment), OB_NULLABLE,
     .layout = &repayment_layout},
};
static const ob_layout break_even_layout = OB_LAYOUT(ob_break_even, break_even_fields);

json_t *ob_encode_verdict(const ob_contest *contest, const ob_verdict *v) {
    const ob_case *cpu = ob_case_at(contest, v->cpu_case), *gpu = ob_case_at(contest, v->gpu_case);
    const entry e = {contest->point,
                     contest->scenario,
                     *v,
                     cpu->candidate.variant,
                     gpu ? gpu->candidate.variant : NULL,
                     cpu->name,
                     gpu ? gpu->name : NULL};
    return ob_encode_into(ob_encode(&verdict_layout, &e), &first_port_layout, v);
}

json_t *ob_encode_ratio(const ob_contest *contest, const ob_ratio *ratio) {
    return ob_encode(&ratio_layout, &(entry){contest->point, contest->scenario, .ratio = *ratio});
}

json_t *ob_encode_break_even(const ob_break_even *break_even) {
    return ob_encode(&break_even_layout, break_even);
}

static int find_timed(const ob_contest *contest, const char *name) {
    for (int i = 0; contest && i < arrlen(contest->cases); i++)
        if (ob_same(contest->cases[i].name, name) && ob_case_timed(&contest->cases[i]))
            return i;
    return -1;
}

// No check, no time: a verdict on a case that the file doesn't have as timed is left out.
ob_status ob_decode_verdict(const json_t *object, ob_study *study) {
    entry e = {.verdict.stored = ob_json_stored(object)};
    ob_verdict *v = &e.verdict;
    OB_TRY(ob_decode(object, &verdict_layout, &e));
    OB_TRY(ob_decode(object,
                     json_object_get(object, "first_port_speedup_ci95") ? &first_port_layout
                                                                        : &bare_first_port_layout,
                     v));
    if ((v->winner != OB_NO_GPU_MEASURED) != (e.gpu_case && v->speedup.value > 0))
        return ob_fail(OB_BAD_INPUT, " should have a gpu_case and a speedup, unless its winner is no-gpu");
    ob_contest *contest = ob_find_contest(study, &e.point, e.scenario);
    v->cpu_case = find_timed(contest, e.cpu_case);
    v->gpu_case = v->winner == OB_NO_GPU_MEASURED ? -1 : find_timed(contest, e.gpu_case);
    if (contest && v->cpu_case >= 0 && (v->gpu_case >= 0 || v->winner == OB_NO_GPU_MEASURED))
        arrput(contest->verdicts, *v);
    return OB_OK;
}

ob_status ob_decode_ratio(const json_t *object, ob_study *study) {
    entry e = {.ratio.stored = ob_json_stored(object)};
    OB_TRY(ob_decode(object, &ratio_layout, &e));
    ob_contest *contest = ob_find_contest(study, &e.point, e.scenario);
    if (contest)
        arrput(contest->ratios, e.ratio);
    return OB_OK;
}
