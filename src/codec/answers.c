// The result file's "answers". They are only written, since they follow from the rest.
#include "codec/layouts.h"

static const ob_field case_fields[] = {
    {"case", OB_TEXT_FIELD, offsetof(ob_compared_case, name)},
    {"variant", OB_TEXT_FIELD, offsetof(ob_compared_case, variant)},
    {"time_s", OB_ESTIMATE_FIELD, offsetof(ob_compared_case, time), .interval_key = "time_ci95_s"},
    {"cost", OB_FIGURE_FIELD, offsetof(ob_compared_case, cost), OB_SPARSE},
    {"joules", OB_FIGURE_FIELD, offsetof(ob_compared_case, joules), OB_SPARSE},
};
static const ob_layout case_layout = OB_LAYOUT(ob_compared_case, case_fields);

static const char *const change_names[] = {"keep-data", "pin", "tune-cpu", NULL};

static const ob_field change_fields[] = {
    {"kind", OB_CHOICE_FIELD, offsetof(ob_change, kind), .names = change_names},
    {"gain", OB_FIGURE_FIELD, offsetof(ob_change, gain)},
    {"time_s", OB_FIGURE_FIELD, offsetof(ob_change, time_s)},
    {"speedup", OB_ESTIMATE_FIELD, offsetof(ob_change, speedup), OB_SPARSE, .interval_key = "speedup_ci95"},
};
static const ob_layout change_layout = OB_LAYOUT(ob_change, change_fields);

static const ob_field best_fields[] = {
    {"at", OB_TEXT_FIELD, offsetof(ob_best_point, at)},
    {"speedup", OB_ESTIMATE_FIELD, offsetof(ob_best_point, speedup), .interval_key = "speedup_ci95"},
};
static const ob_layout best_layout = OB_LAYOUT(ob_best_point, best_fields);

static const ob_field sentence_fields[] = {
    {"topic", OB_TEXT_FIELD, offsetof(ob_sentence, topic)},
    {"text", OB_TEXT_FIELD, offsetof(ob_sentence, text)},
};
static const ob_layout sentence_layout = OB_LAYOUT(ob_sentence, sentence_fields);

static const ob_field point_fields[] = {
    {"params", OB_PARAMS_FIELD, offsetof(ob_estimated_point, params)},
    {"at", OB_TEXT_FIELD, offsetof(ob_estimated_point, at)},
    {"size", OB_EXACT_FIELD, offsetof(ob_estimated_point, size)},
    {"cpu_s", OB_FIGURE_FIELD, offsetof(ob_estimated_point, cpu_s)},
    {"gpu_s", OB_ESTIMATE_FIELD, offsetof(ob_estimated_point, gpu), .interval_key = "gpu_range_s"},
    {"speedup", OB_ESTIMATE_FIELD, offsetof(ob_estimated_point, speedup), .interval_key = "speedup_range"},
    {"speedup_today", OB_ESTIMATE_FIELD, offsetof(ob_estimated_point, speedup_today), OB_NULLABLE,
     .interval_key = "speedup_today_range"},
    {"winner", OB_CHOICE_FIELD, offsetof(ob_estimated_point, winner), .names = ob_winner_names},
    {"copies_s", OB_FIGURE_FIELD, offsetof(ob_estimated_point, copies_s)},
    {"launches_s", OB_FIGURE_FIELD, offsetof(ob_estimated_point, launches_s)},
    {"kernels_s", OB_FIGURE_FIELD, offsetof(ob_estimated_point, kernels_s)},
};
static const ob_layout point_layout = OB_LAYOUT(ob_estimated_point, point_fields);

// Each key names its member as C does, since bench/estimate_accuracy.py writes an initialiser from them.
static const ob_field model_fields[] = {
    {"gpu", OB_TEXT_FIELD, offsetof(ob_gpu_model, gpu)},
    {"cpu", OB_TEXT_FIELD, offsetof(ob_gpu_model, cpu)},
    {"commit", OB_TEXT_FIELD, offsetof(ob_gpu_model, commit)},
    {"bandwidth", OB_FIGURE_FIELD, offsetof(ob_gpu_model, bandwidth)},
    {"float32_rate", OB_FIGURE_FIELD, offsetof(ob_gpu_model, float32_rate)},
    {"float64_rate", OB_FIGURE_FIELD, offsetof(ob_gpu_model, float64_rate)},
    {"trip_s", OB_FIGURE_FIELD, offsetof(ob_gpu_model, trip_s)},
    {"root_byte_s", OB_FIGURE_FIELD, offsetof(ob_gpu_model, root_byte_s)},
    {"byte_s", OB_FIGURE_FIELD, offsetof(ob_gpu_model, byte_s)},
    {"call_s", OB_FIGURE_FIELD, offsetof(ob_gpu_model, call_s)},
    {"launch_s", OB_FIGURE_FIELD, offsetof(ob_gpu_model, launch_s)},
    {"barrier_s", OB_FIGURE_FIELD, offsetof(ob_gpu_model, barrier_s)},
    {"core_share", OB_FIGURE_FIELD, offsetof(ob_gpu_model, core_share)},
};
static const ob_layout model_layout = OB_LAYOUT(ob_gpu_model, model_fields);

static const ob_field estimate_fields[] = {
    {"gpu", OB_TEXT_FIELD, offsetof(ob_gpu_estimate, model.gpu)},
    {"pays", OB_TEXT_FIELD, offsetof(ob_gpu_estimate, pays)},
    {NULL, OB_INLINE_FIELD, offsetof(ob_gpu_estimate, own), .layout = &point_layout},
    {"points", OB_OBJECT_FIELD, offsetof(ob_gpu_estimate, points), OB_MANY, .layout = &point_layout},
    {"model", OB_OBJECT_FIELD, offsetof(ob_gpu_estimate, model), .layout = &model_layout},
};
static const ob_layout estimate_layout = OB_LAYOUT(ob_gpu_estimate, estimate_fields);

#define AT(member) offsetof(ob_workload_answer, member)
static const ob_field answer_fields[] = {
    {NULL, OB_INLINE_FIELD, AT(point), .layout = &ob_point_layout},
    {"scenario", OB_FLAG_FIELD, AT(scenario), .names = ob_scenario_names},
    {"host_memory", OB_CHOICE_FIELD, AT(memory), .names = ob_host_memory_names},
    {"at", OB_TEXT_FIELD, AT(at)},
    {"lines", OB_OBJECT_FIELD, AT(lines), OB_MANY, .layout = &sentence_layout},
    {"winner", OB_CHOICE_FIELD, AT(winner), .names = ob_winner_names},
    {"pays", OB_TEXT_FIELD, AT(pays), OB_NULLABLE},
    {"cheaper", OB_TEXT_FIELD, AT(cheaper), OB_NULLABLE},
    {"today", OB_OBJECT_FIELD, AT(today), OB_NULLABLE, .layout = &case_layout},
    {"cpu", OB_OBJECT_FIELD, AT(cpu), .layout = &case_layout},
    {"gpu", OB_OBJECT_FIELD, AT(gpu), OB_NULLABLE, .layout = &case_layout},
    {"speedup", OB_ESTIMATE_FIELD, AT(speedup), OB_NULLABLE, .interval_key = "speedup_ci95"},
    {"speedup_today", OB_ESTIMATE_FIELD, AT(speedup_today), OB_NULLABLE,
     .interval_key = "speedup_today_ci95"},
    {"best", OB_OBJECT_FIELD, AT(best), OB_NULLABLE, .layout = &best_layout},
    {"estimate", OB_OBJECT_FIELD, AT(estimate), OB_NULLABLE, .layout = &estimate_layout},
    {"changes", OB_OBJECT_FIELD, AT(changes), OB_MANY, .layout = &change_layout},
};
const ob_layout ob_answer_layout = OB_LAYOUT(ob_workload_answer, answer_fields);
