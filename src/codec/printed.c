#include "codec/printed.h"

#include "codec/layouts.h"

#include <stdio.h>
#include <stdlib.h>

static const ob_field forecast_fields[] = {
    {"variant", OB_TEXT_FIELD, offsetof(ob_forecast, candidate.variant)},
    {"device", OB_CHOICE_FIELD, offsetof(ob_forecast, candidate.device), .names = ob_place_names},
    {"time_s", OB_ESTIMATE_FIELD, offsetof(ob_forecast, time), .interval_key = "range_s"},
    {"bound_by", OB_CHOICE_FIELD, offsetof(ob_forecast, bound), .names = ob_bound_names},
    {"outside", OB_BOOL_FIELD, offsetof(ob_forecast, outside)},
    {"cost", OB_FIGURE_FIELD, offsetof(ob_forecast, cost), OB_SPARSE},
};
static const ob_layout forecast_layout = OB_LAYOUT(ob_forecast, forecast_fields);

static const ob_field advice_fields[] = {
    {NULL, OB_INLINE_FIELD, offsetof(ob_advice, question.point), .layout = &ob_point_layout},
    {"scenario", OB_FLAG_FIELD, offsetof(ob_advice, question.scenario), .names = ob_scenario_names},
    {"host_memory", OB_CHOICE_FIELD, offsetof(ob_advice, question.memory), .names = ob_host_memory_names},
    {"measured", OB_BOOL_FIELD, offsetof(ob_advice, measured)},
    {"outside", OB_BOOL_FIELD, offsetof(ob_advice, outside)},
    {"winner", OB_CHOICE_FIELD, offsetof(ob_advice, winner), .names = ob_winner_names},
    {"speedup", OB_ESTIMATE_FIELD, offsetof(ob_advice, speedup), OB_NULLABLE,
     .interval_key = "speedup_range"},
    {"cpu", OB_OBJECT_FIELD, offsetof(ob_advice, cpu), .layout = &forecast_layout},
    {"gpu", OB_OBJECT_FIELD, offsetof(ob_advice, gpu), OB_NULLABLE, .layout = &forecast_layout},
    {"reason", OB_TEXT_FIELD, offsetof(ob_advice, reason), OB_SPARSE},
    {"cheaper", OB_TEXT_FIELD, offsetof(ob_advice, cheaper), OB_SPARSE},
};
static const ob_layout advice_layout = OB_LAYOUT(ob_advice, advice_fields);

static const ob_field backends_fields[] = {
    {"backends", OB_OBJECT_FIELD, offsetof(ob_machine, backends), OB_BY_NAME, .layout = &ob_backend_layout},
};
static const ob_layout backends_layout = OB_LAYOUT(ob_machine, backends_fields);

// The stream keeps its error flag, which the program looks at before it exits.
static void print_json(const json_t *value) {
    char *text = ob_json_line(value, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    (void)puts(text);
    free(text);
}

static void add_way(json_t *side, const ob_candidate *c) {
    json_object_set_new(
        side, "params",
        json_pack("{si ss*}", "threads", c->threads, "copy", c->copy ? ob_copy_names[c->copy] : NULL));
}

void ob_print_advice_json(const ob_advice *advice) {
    json_auto_t *object = ob_encode(&advice_layout, advice);
    add_way(json_object_get(object, "cpu"), &advice->cpu.candidate);
    add_way(json_object_get(object, "gpu"), &advice->gpu.candidate);
    print_json(object);
}

void ob_print_answers_json(const ob_conclusions *conclusions) {
    const ob_field field = {"answers", OB_OBJECT_FIELD, offsetof(ob_conclusions, answers), OB_MANY,
                            .layout = &ob_answer_layout};
    json_auto_t *object = ob_encode(&(ob_layout){sizeof *conclusions, &field, 1}, conclusions);
    print_json(object);
}

static json_t *describe_param(const ob_param *param) {
    static const char *const kinds[] = {"count", "real", "choice", "text"};
    json_t *entry = json_pack("{ss ss ss? ss?}", "name", param->name, "kind", kinds[param->kind], "default",
                              param->initial, "help", param->help);
    if (param->kind != OB_CHOICE)
        return entry;
    json_t *choices = json_array();
    for (const char *const *choice = param->choices; *choice; choice++)
        json_array_append_new(choices, json_string(*choice));
    json_object_set_new(entry, "choices", choices);
    return entry;
}

static json_t *describe_workload(const ob_machine *machine, const ob_workload *workload,
                                 const ob_variant_info *all) {
    json_t *params = json_array(), *variants = json_array();
    for (const ob_param *param = workload->params; param->name; param++)
        json_array_append_new(params, describe_param(param));
    for (const ob_param *const *param = ob_common_params; *param; param++)
        json_array_append_new(params, describe_param(*param));
    OB_EACH(v, all) {
        const ob_backend_info *backend = ob_find_backend(machine, v->backend);
        if (ob_same(v->workload, workload->name))
            json_array_append_new(variants, json_pack("{ss ss sb ss? ss}", "name", v->name, "summary",
                                                      v->summary, "available", backend->usable, "device",
                                                      backend->device_name, "reason", backend->reason));
    }
    return json_pack("{ss so so so}", "name", workload->name, "summary", ob_json_text(workload->summary),
                     "params", params, "variants", variants);
}

void ob_print_list_json(const ob_machine *machine, const ob_workload **workloads,
                        const ob_variant_info *variants) {
    json_t *listed = json_array();
    json_auto_t *object = json_pack("{so}", "workloads", listed);
    OB_EACH(workload, workloads) {
        json_array_append_new(listed, describe_workload(machine, *workload, variants));
    }
    print_json(ob_encode_into(object, &backends_layout, machine));
}
