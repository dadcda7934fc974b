#include "run/points.h"

#include "core/json.h"
#include "core/params.h"
#include "core/problem.h"
#include "host/machine.h"
#include "run/repeat.h"

#include <offbench/registry.h>

#include <stdlib.h>

static ob_status too_many(void) {
    return ob_fail(OB_BAD_INPUT, "the sweeps make more than %d parameter points", OB_MAX_POINTS);
}

static ob_status append_value(json_t *values, const ob_param *param, const char *text) {
    json_t *value = NULL;
    OB_TRY(ob_param_parse(param, text, &value));
    json_array_append_new(values, value);
    return OB_OK;
}

// LO..HI doubles from LO, and ends with HI.
static ob_status append_range(json_t *values, const ob_param *param, const char *low, const char *high) {
    json_auto_t *ends = json_array();
    OB_TRY(append_value(ends, param, low));
    OB_TRY(append_value(ends, param, high));
    const double first = json_number_value(json_array_get(ends, 0)),
                 last = json_number_value(json_array_get(ends, 1));
    if (!json_is_number(json_array_get(ends, 0)) || first < 0 || first > last)
        return ob_fail(OB_BAD_INPUT, "%s: a range goes from a number, 0 or more, up to a higher one",
                       param->name);
    double value = first;
    while (value < last) {
        json_array_append_new(values,
                              param->kind == OB_COUNT ? json_integer((json_int_t)value) : json_real(value));
        value = value > 0 ? 2 * value : 1;
    }
    json_array_append(values, json_array_get(ends, 1));
    return OB_OK;
}

static ob_status append_sweep(json_t *values, const ob_param *param, char *text) {
    for (char *item; (item = strsep(&text, ","));) {
        char *dots = param->kind == OB_TEXT ? NULL : strstr(item, "..");
        if (dots)
            *dots = '\0';
        OB_TRY(dots ? append_range(values, param, item, dots + 2) : append_value(values, param, item));
    }
    return json_array_size(values) > OB_MAX_POINTS ? too_many() : OB_OK;
}

// The values that the user gives to each of this workload's parameters.
static ob_status list_axes(const ob_options *options, const ob_workload *workload, json_t *axes) {
    for (int sweeps = 0; sweeps < 2; sweeps++) {
        const char *name = NULL;
        json_t *given = NULL;
        json_object_foreach(json_object_get(options->selection, sweeps ? "sweep" : "set"), name, given) {
            const ob_param *param = ob_param_named(workload, name);
            if (!param)
                continue;
            if (json_object_get(axes, name))
                return ob_fail(OB_BAD_INPUT, "%s is both set and swept", name);
            if (param->from_input && options->input.main)
                return ob_fail(OB_BAD_INPUT, "%s can't be set: the input file decides it", name);
            json_t *values = json_array();
            json_object_set_new(axes, name, values);
            char *text = strdup(json_string_value(given));
            const ob_status status = !text    ? ob_fail(OB_FAILED, "out of memory")
                                     : sweeps ? append_sweep(values, param, text)
                                              : append_value(values, param, text);
            free(text);
            OB_TRY(status);
        }
    }
    return OB_OK;
}

// Takes the values of `threads` or `copy` out of the axes; or gives `usual`, which it takes over.
static json_t *take_axis(json_t *axes, const char *name, json_t *usual) {
    json_auto_t *given = json_incref(json_object_get(axes, name));
    json_auto_t *fallback = usual;
    json_object_del(axes, name);
    json_t *distinct = json_array();
    size_t i = 0;
    json_t *value = NULL;
    json_array_foreach(given ? given : fallback, i, value) {
        if (!ob_json_contains(distinct, value))
            json_array_append(distinct, value);
    }
    return distinct;
}

// Adds `base` with every combination of the axes' values. `points` is keyed by text, which finds repeats.
static ob_status add_combinations(json_t *points, const json_t *base, json_t *axes) {
    const char *name = NULL;
    json_t *values = NULL;
    size_t count = 1;
    json_object_foreach(axes, name, values) {
        count *= json_array_size(values);
        if (count > OB_MAX_POINTS)
            return too_many();
    }
    for (size_t number = 0; number < count; number++) {
        json_auto_t *point = json_deep_copy(base);
        json_t *params = json_object_get(point, "params");
        size_t period = count;
        json_object_foreach(axes, name, values) {
            period /= json_array_size(values);
            json_object_set(params, name, json_array_get(values, number / period % json_array_size(values)));
        }
        const ob_text key = ob_format("%s %s", ob_text_at(point, "workload"), ob_params_text(params, " ").s);
        const int64_t scenarios =
            ob_count_at(point, "scenarios") | ob_count_at(json_object_get(points, key.s), "scenarios");
        json_object_set_new(point, "scenarios", json_integer(scenarios));
        if (json_object_get(points, key.s))
            json_object_set_new(
                point, "variants",
                json_string(ob_format("%s %s", ob_text_at(json_object_get(points, key.s), "variants"),
                                      ob_text_at(point, "variants"))
                                .s));
        json_object_set(points, key.s, point);
    }
    return json_object_size(points) > OB_MAX_POINTS ? too_many() : OB_OK;
}

// A sweep goes round the defaults, unless the user names a suite too.
static const ob_point *choose_suite(const ob_options *options, const ob_workload *workload,
                                    ob_purpose purpose, ob_point room[2]) {
    static const ob_point defaults[] = {{.settings = ""}, {0}};
    if (purpose == OB_FOR_SEARCH) {
        room->settings = workload->search.settings ? workload->search.settings : workload->quick->settings;
        return room;
    }
    if (purpose != OB_FOR_RUN)
        return purpose == OB_FOR_CHECK ? workload->awkward : defaults;
    if (!json_object_get(options->selection, "suite") && json_object_get(options->selection, "sweep"))
        return defaults;
    return ob_is(options->selection, "suite", "full") ? workload->full : workload->quick;
}

static unsigned chosen_scenarios(const ob_options *options, const ob_point *point) {
    unsigned mask = 0;
    for (int bit = 0; ob_scenario_names[bit]; bit++) {
        json_auto_t *name = json_string(ob_scenario_names[bit]);
        mask |= (unsigned)ob_json_contains(json_object_get(options->selection, "scenarios"), name) << bit;
    }
    return mask ? mask : point->scenarios ? point->scenarios : OB_ALL_SCENARIOS;
}

static ob_status add_workload(json_t *points, const ob_options *options, const ob_workload *workload,
                              ob_purpose purpose) {
    json_auto_t *axes = json_object();
    OB_TRY(list_axes(options, workload, axes));
    // Three threads divide few sizes evenly, which is what a check wants. Where the GPU draws level, the work
    // may be too little for all the CPU's threads.
    const int all = ob_machine_threads();
    const int second = purpose == OB_FOR_CHECK ? 3 : purpose == OB_FOR_SEARCH && all >= 8 ? all / 4 : all;
    json_auto_t *threads = take_axis(axes, "threads", json_pack("[ii]", all, second));
    json_auto_t *copies = take_axis(axes, "copy", json_pack("[ss]", "staged", "direct"));
    ob_point room[2] = {{0}};
    for (const ob_point *point = choose_suite(options, workload, purpose, room); point->settings; point++) {
        json_auto_t *params = NULL;
        OB_TRY(ob_params_parse(workload, point->settings, &params));
        for (const ob_param *param = workload->params; options->input.main && param->name; param++) {
            json_t *initial = NULL;
            if (param->from_input && ob_param_parse(param, param->initial, &initial) == OB_OK)
                json_object_set_new(params, param->name, initial);
        }
        json_auto_t *base =
            json_pack("{ss sO si sO sO}", "workload", workload->name, "params", params, "scenarios",
                      (int)chosen_scenarios(options, point), "threads", threads, "copy", copies);
        const bool narrowed =
            point->variants && !options->input.main && !json_object_get(options->selection, "variants");
        json_object_set_new(base, "variants", json_string(narrowed ? point->variants : "*"));
        OB_TRY(add_combinations(points, base, axes));
    }
    return OB_OK;
}

static ob_status check_file_option(const ob_workload *workload, const char *given, ob_file_option own) {
    if (given && (!own.name || strcmp(given, own.name) != 0))
        return ob_fail(OB_BAD_INPUT, "%s takes no --%s", workload->name, given);
    return OB_OK;
}

static ob_status check_names(const ob_options *options, const json_t *workloads) {
    json_auto_t *known = json_pack("[sss]", "steps", "threads", "copy");
    for (size_t i = 0; i < json_array_size(workloads); i++) {
        const ob_workload *workload = NULL;
        OB_TRY(ob_workload_named(json_string_value(json_array_get(workloads, i)), &workload));
        if (json_array_size(workloads) == 1) {
            OB_TRY(check_file_option(workload, options->second_input, workload->second_input));
            OB_TRY(check_file_option(workload, options->second_output, workload->second_output));
        }
        for (const ob_param *param = workload->params; param->name; param++)
            json_array_append_new(known, json_string(param->name));
    }
    for (int sweeps = 0; sweeps < 2; sweeps++) {
        const char *name = NULL;
        json_t *given = NULL;
        json_object_foreach(json_object_get(options->selection, sweeps ? "sweep" : "set"), name, given) {
            json_auto_t *wanted = json_string(name);
            if (!ob_json_contains(known, wanted))
                return ob_unknown("parameter", name, known);
        }
    }
    if ((options->input.main || options->input.second) && json_array_size(workloads) != 1)
        return ob_fail(OB_BAD_INPUT, "an input file is for one workload; name it");
    return OB_OK;
}

ob_status ob_plan_point(json_t *point, ob_paths input, bool solving) {
    const ob_workload *workload = NULL;
    OB_TRY(ob_workload_named(ob_text_at(point, "workload"), &workload));
    ob_problem problem;
    const ob_status status =
        ob_problem_plan(&problem, workload, json_object_get(point, "params"), input, solving);
    json_object_set(point, "params", problem.params);
    ob_problem_close(&problem);
    if (status == OB_TOO_BIG)
        json_object_set_new(point, "refusal", ob_json_text(ob_message()));
    return status;
}

// A setting may suit some of a suite's points and not others, as weights do shapes. Those others are dropped.
static ob_status keep_valid(json_t *candidates, ob_paths input, bool solving, json_t *points) {
    json_auto_t *dropped = json_array();
    ob_status first_failure = OB_OK;
    ob_text cause = {""};
    bool any_runs = false;
    const char *key = NULL;
    json_t *point = NULL;
    json_object_foreach(candidates, key, point) {
        const ob_status status = ob_plan_point(point, input, solving);
        ob_mute_notes(true);
        any_runs |= status == OB_OK;
        if (status != OB_OK && first_failure == OB_OK) {
            first_failure = status;
            cause = ob_format("%s", ob_message());
        }
        if (status == OB_OK || status == OB_TOO_BIG)
            json_array_append(points, point);
        else
            json_array_append_new(dropped, ob_json_text(ob_format("%s: %s", key, ob_message()).s));
    }
    ob_mute_notes(false);
    if (!any_runs)
        return ob_fail(first_failure == OB_OK ? OB_BAD_INPUT : first_failure, "%s", cause.s);
    for (size_t i = 0; i < json_array_size(dropped); i++)
        ob_note("leaving out %s", json_string_value(json_array_get(dropped, i)));
    return OB_OK;
}

ob_status ob_list_points(const ob_options *options, ob_purpose purpose, json_t **points) {
    json_auto_t *workloads = json_deep_copy(json_object_get(options->selection, "workloads"));
    if (!workloads) {
        workloads = json_array();
        for (const ob_workload *const *each = ob_workloads; *each; each++)
            json_array_append_new(workloads, json_string((*each)->name));
    }
    OB_TRY(check_names(options, workloads));
    json_auto_t *candidates = json_object();
    if (options->cases_from)
        OB_TRY(ob_repeated_points(options, candidates));
    for (size_t i = 0; !options->cases_from && i < json_array_size(workloads); i++) {
        const ob_workload *workload = NULL;
        OB_TRY(ob_workload_named(json_string_value(json_array_get(workloads, i)), &workload));
        OB_TRY(add_workload(candidates, options, workload, purpose));
    }
    *points = json_array();
    ob_mute_notes(purpose == OB_FOR_SEARCH);
    return keep_valid(candidates, options->input, purpose == OB_FOR_SOLVE, *points);
}

int ob_points_threads(const json_t *points) {
    const json_t *threads = json_object_get(json_array_get(points, 0), "threads");
    json_int_t most = 1;
    for (size_t i = 0; i < json_array_size(threads); i++)
        if (json_integer_value(json_array_get(threads, i)) > most)
            most = json_integer_value(json_array_get(threads, i));
    return most < ob_machine_threads() ? (int)most : ob_machine_threads();
}
