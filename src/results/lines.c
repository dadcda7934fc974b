#include "results/lines.h"

#include "core/json.h"
#include "core/params.h"

// The size is what an input file would decide; for a workload that reads none, its first count.
static json_t *list_axes(const ob_workload *workload) {
    json_t *size = json_array();
    for (int any_count = 0; any_count < 2; any_count++)
        for (const ob_param *p = workload->params; p->name; p++)
            if (p->kind == OB_COUNT && (any_count ? json_array_size(size) == 0 : p->from_input))
                json_array_append_new(size, json_string(p->name));
    json_t *axes = json_pack("{so s[s]}", "size", size, "steps", "steps");
    if (workload->search.effort)
        json_object_set_new(axes, workload->search.effort, json_pack("[s]", workload->search.effort));
    return axes;
}

json_t *ob_axes_of(json_t *context, const char *name) {
    json_t *all = ob_json_section(context, "axes");
    const ob_workload *workload = NULL;
    if (!json_object_get(all, name) && ob_workload_named(name, &workload) == OB_OK)
        json_object_set_new(all, name, list_axes(workload));
    return json_object_get(all, name);
}

double ob_place_on(const json_t *names, const json_t *params) {
    double product = 1;
    for (size_t i = 0; i < json_array_size(names); i++)
        product *= ob_real_at(params, ob_text_in(names, i));
    return product;
}

ob_text ob_place_text(const json_t *names, const json_t *params) {
    ob_text text = {""};
    for (size_t i = 0; i < json_array_size(names); i++)
        text = ob_format("%s%s%s", text.s, i ? "×" : "",
                         ob_grouped_text(ob_count_at(params, ob_text_in(names, i))).s);
    return text;
}

json_t *ob_params_without(const json_t *params, const json_t *names) {
    json_t *rest = json_copy((json_t *)params);
    for (size_t i = 0; i < json_array_size(names); i++)
        json_object_del(rest, ob_text_in(names, i));
    return rest;
}

ob_text ob_line_key(const json_t *entry, const char *axis, const json_t *names) {
    json_auto_t *rest = ob_params_without(json_object_get(entry, "params"), names);
    return ob_format("%s %s %s %s %s", ob_text_at(entry, "workload"), ob_text_at(entry, "scenario"),
                     ob_text_at(entry, "host_memory"), axis, ob_params_key(rest).s);
}

static double place_of(const json_t *line, const json_t *verdict) {
    return ob_place_on(json_object_get(line, "names"), json_object_get(verdict, "params"));
}

// Of two shapes with one size, the first stays.
static void insert(json_t *line, json_t *verdict) {
    json_t *verdicts = json_object_get(line, "verdicts");
    const double at = place_of(line, verdict);
    size_t i = json_array_size(verdicts);
    while (i > 0 && place_of(line, json_array_get(verdicts, i - 1)) > at)
        i--;
    if (json_array_size(verdicts) < OB_MAX_MARKS &&
        (i == 0 || place_of(line, json_array_get(verdicts, i - 1)) < at))
        json_array_insert(verdicts, i, verdict);
}

json_t *ob_list_lines(const ob_results *results, bool with_no_gpu) {
    json_t *lines = json_object(), *verdict = NULL, *names = NULL;
    size_t i = 0;
    json_array_foreach(results->verdicts, i, verdict) {
        json_t *axes = ob_axes_of(results->context, ob_text_at(verdict, "workload"));
        if (ob_is(verdict, "searched", "filling") || (!with_no_gpu && ob_is(verdict, "winner", "no-gpu")))
            continue;
        const char *axis = NULL;
        json_object_foreach(axes, axis, names) {
            const ob_text key = ob_line_key(verdict, axis, names);
            if (!json_object_get(lines, key.s))
                json_object_set_new(lines, key.s,
                                    json_pack("{ss sO s[]}", "axis", axis, "names", names, "verdicts"));
            insert(json_object_get(lines, key.s), verdict);
        }
    }
    return lines;
}

size_t ob_line_marks(const ob_results *results, const json_t *line, ob_mark *marks) {
    size_t i = 0;
    json_t *verdict = NULL;
    json_array_foreach(json_object_get(line, "verdicts"), i, verdict) {
        marks[i] = (ob_mark){place_of(line, verdict),
                             ob_real_at(ob_finalist(results, verdict, "cpu_case"), "median_s"),
                             ob_real_at(ob_finalist(results, verdict, "gpu_case"), "median_s"),
                             ob_is(verdict, "winner", "gpu")   ? OB_GPU_SIDE
                             : ob_is(verdict, "winner", "cpu") ? OB_CPU_SIDE
                                                               : OB_NEITHER_SIDE};
    }
    return i;
}
