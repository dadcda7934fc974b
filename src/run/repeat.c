#include "run/repeat.h"

#include "core/json.h"
#include "core/params.h"
#include "host/machine.h"
#include "results/results.h"

static bool is_selected(const ob_options *options, const char *list, const json_t *name) {
    const json_t *names = json_object_get(options->selection, list);
    return !names || ob_json_contains(names, name);
}

// Through their text, since the file may be from another version, or edited.
static ob_status read_params(const ob_options *options, const json_t *record, json_t **params) {
    const ob_workload *workload = NULL;
    OB_TRY(ob_workload_named(ob_text_at(record, "workload"), &workload));
    OB_TRY(ob_params_parse(workload, "", params));
    json_auto_t *given = ob_record_point(record);
    const char *file = ob_text_at(given, "input"), *name = NULL;
    if (!*file != !options->input.main)
        return ob_fail(OB_BAD_INPUT, "its cases read %s; give %s --input", *file ? file : "no file",
                       *file ? "that with" : "no");
    json_t *value = NULL, *parsed = NULL;
    json_object_foreach(given, name, value) {
        const ob_param *param = ob_param_named(workload, name);
        if (!param || (param->from_input && *file))
            continue;
        OB_TRY(ob_param_parse(param, ob_value_text(value).s, &parsed));
        json_object_set_new(*params, name, parsed);
    }
    return OB_OK;
}

static void add_thread_count(json_t *point, int64_t threads) {
    json_auto_t *count = json_integer(threads);
    if (!ob_json_contains(json_object_get(point, "threads"), count))
        json_array_append(json_object_get(point, "threads"), count);
}

static ob_status add_case(const ob_options *options, const json_t *record, int64_t all_then, json_t *points) {
    json_auto_t *params = NULL;
    json_auto_t *threads = NULL;
    json_auto_t *all_now = json_integer(ob_machine_threads());
    int scenario = 0;
    const json_t *set = json_object_get(options->selection, "set");
    if (set)
        OB_TRY(ob_param_parse(&ob_threads_param, ob_text_at(set, "threads"), &threads));
    json_t *all = threads ? threads : all_now;
    json_auto_t *own = NULL;
    OB_TRY(ob_param_parse(&ob_threads_param,
                          ob_value_text(json_object_get(json_object_get(record, "params"), "threads")).s,
                          &own));
    OB_TRY(read_params(options, record, &params));
    OB_TRY(ob_choose("scenario", ob_text_at(record, "scenario"), ob_scenario_names, &scenario));
    const ob_text key = ob_format("%s %s", ob_text_at(record, "workload"), ob_params_text(params, " ").s);
    if (!json_object_get(points, key.s))
        json_object_set_new(points, key.s,
                            json_pack("{sO sO si ss s[O] s[ss] s{}}", "workload",
                                      json_object_get(record, "workload"), "params", params, "scenarios", 0,
                                      "variants", "*", "threads", all, "copy", "staged", "direct", "only"));
    json_t *point = json_object_get(points, key.s);
    json_object_set_new(point, "scenarios", json_integer(ob_count_at(point, "scenarios") | 1 << scenario));
    if (json_integer_value(own) != all_then)
        add_thread_count(point, json_integer_value(own));
    json_object_set_new(json_object_get(point, "only"), ob_case_kind(record, all_then).s,
                        json_string(ob_text_at(record, "searched")));
    return OB_OK;
}

static ob_status add_cases(const ob_options *options, const ob_results *earlier, json_t *points) {
    static const char *const inherited[] = {"seed", "wait", "rounds", "variants"};
    const json_t *selection = json_object_get(earlier->context, "selection");
    for (size_t i = 0; i < sizeof inherited / sizeof *inherited; i++)
        if (!json_object_get(options->selection, inherited[i]))
            json_object_set(options->selection, inherited[i], json_object_get(selection, inherited[i]));
    const char *name = NULL;
    json_t *record = NULL;
    json_object_foreach(earlier->cases, name, record) {
        if (ob_is(record, "status", "skipped") ||
            !is_selected(options, "workloads", json_object_get(record, "workload")) ||
            !is_selected(options, "scenarios", json_object_get(record, "scenario")))
            continue;
        if (add_case(options, record, ob_count_at(earlier->context, "threads"), points) != OB_OK)
            return ob_fail(OB_BAD_INPUT, "can't repeat %s: %s", options->cases_from, ob_message());
    }
    return json_object_size(points) ? OB_OK
                                    : ob_fail(OB_BAD_INPUT, "%s has no such case", options->cases_from);
}

ob_status ob_repeated_points(const ob_options *options, json_t *points) {
    const json_t *set = json_object_get(options->selection, "set");
    if (json_object_get(options->selection, "suite") || json_object_get(options->selection, "sweep") ||
        json_object_size(set) > (json_object_get(set, "threads") != NULL))
        return ob_fail(OB_BAD_INPUT,
                       "--cases-from decides the parameters, so it takes no --suite, --sweep or --set");
    ob_results earlier;
    ob_status status = ob_results_read(options->cases_from, &earlier);
    if (status == OB_OK)
        status = add_cases(options, &earlier, points);
    ob_results_free(&earlier);
    return status;
}
