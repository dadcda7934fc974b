#include "core/params.h"

#include "core/json.h"
#include "host/pool.h"

#include <offbench/registry.h>

#include <stdlib.h>

static const char *const copies[] = {"direct", "staged", NULL};

const ob_param ob_steps_param = {
    "steps", OB_COUNT, .initial = "1", .help = "applications to the same data", .low = 1, .high = 1e12};
const ob_param ob_threads_param = {
    "threads", OB_COUNT, .initial = "all", .help = "CPU threads", .low = 1, .high = OB_MAX_THREADS};
const ob_param ob_copy_param = {"copy", OB_CHOICE, .initial = "both",
                                .help = "how a GPU copies pageable memory", .choices = copies};

const char *const ob_scenario_names[] = {"resident", "round-trip", "every-step", NULL};
const char *const ob_host_memory_names[] = {"pageable", "pinned", NULL};

const ob_param *ob_param_named(const ob_workload *workload, const char *name) {
    const ob_param *const common[] = {&ob_steps_param, &ob_threads_param, &ob_copy_param};
    for (size_t i = 0; i < 3; i++)
        if (strcmp(common[i]->name, name) == 0)
            return common[i];
    for (const ob_param *param = workload->params; param->name; param++)
        if (strcmp(param->name, name) == 0)
            return param;
    return NULL;
}

ob_status ob_param_parse(const ob_param *param, const char *text, json_t **value) {
    int64_t count = 0;
    double real = 0;
    int choice = 0;
    switch (param->kind) {
    case OB_COUNT:
        if (param->choices && ob_choose(param->name, text, param->choices, &choice) == OB_OK) {
            *value = json_string(text);
            return OB_OK;
        }
        OB_TRY(ob_parse_count(param->name, text, &count));
        real = (double)count;
        break;
    case OB_REAL: OB_TRY(ob_parse_real(param->name, text, &real)); break;
    case OB_CHOICE:
        OB_TRY(ob_choose(param->name, text, param->choices, &choice));
        // fall through
    case OB_TEXT:
        if (strlen(text) > 400)
            return ob_fail(OB_BAD_INPUT, "%s: the value is longer than 400 characters", param->name);
        *value = ob_json_text(text);
        return OB_OK;
    }
    if (real < param->low || real > param->high)
        return ob_fail(OB_BAD_INPUT, "%s: %s is outside the range from %g to %g", param->name, text,
                       param->low, param->high);
    *value = param->kind == OB_COUNT ? json_integer(count) : json_real(real);
    return OB_OK;
}

static ob_status set_param(json_t *params, const ob_param *param, const char *text) {
    json_t *value = NULL;
    OB_TRY(ob_param_parse(param, text, &value));
    json_object_set_new(params, param->name, value);
    return OB_OK;
}

ob_status ob_params_parse(const ob_workload *workload, const char *settings, json_t **params) {
    json_auto_t *all = json_object();
    for (const ob_param *param = workload->params; param->name; param++)
        OB_TRY(set_param(all, param, param->initial));
    OB_TRY(set_param(all, &ob_steps_param, ob_steps_param.initial));
    ob_text words = ob_format("%s", settings);
    char *rest = NULL;
    for (char *value = strtok_r(words.s, " ", &rest); value; value = strtok_r(NULL, " ", &rest)) {
        const char *name = strsep(&value, "=");
        const ob_param *param = ob_param_named(workload, name);
        if (!param || !value)
            return ob_fail(OB_BAD_INPUT, "%s has a suite with an unknown setting, '%s'", workload->name,
                           name);
        OB_TRY(set_param(all, param, value));
    }
    *params = json_incref(all);
    return OB_OK;
}

ob_status ob_params_store(const ob_workload *workload, const json_t *params, void *problem) {
    for (const ob_param *param = workload->params; param->name; param++) {
        void *field = (char *)problem + param->offset;
        int word = -1;
        switch (param->kind) {
        case OB_COUNT:
            if (*ob_text_at(params, param->name))
                OB_TRY(ob_choose(param->name, ob_text_at(params, param->name), param->choices, &word));
            *(int64_t *)field = word < 0 ? ob_count_at(params, param->name) : -1 - word;
            break;
        case OB_REAL: *(double *)field = ob_real_at(params, param->name); break;
        case OB_CHOICE:
            OB_TRY(ob_choose(param->name, ob_text_at(params, param->name), param->choices, field));
            break;
        case OB_TEXT: *(const char **)field = ob_text_at(params, param->name); break;
        }
    }
    return OB_OK;
}

void ob_params_from_input(const ob_workload *workload, const void *problem, json_t *params) {
    for (const ob_param *param = workload->params; param->name; param++)
        if (param->from_input && param->kind == OB_COUNT)
            json_object_set_new(params, param->name,
                                json_integer(*(const int64_t *)((const char *)problem + param->offset)));
        else if (param->from_input)
            json_object_del(params, param->name);
}

ob_text ob_value_text(const json_t *value) {
    if (json_is_integer(value))
        return ob_format("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_real(value))
        return ob_format("%.15g", json_real_value(value));
    return ob_format("%s", json_is_string(value) ? json_string_value(value) : "");
}

ob_text ob_params_text(const json_t *params, const char *separator) {
    ob_text text = {""};
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)params, name, value) {
        text = ob_format("%s%s%s=%s", text.s, *text.s ? separator : "", name, ob_value_text(value).s);
    }
    return text;
}

ob_text ob_params_key(const json_t *params) {
    char *text = json_dumps(params, JSON_SORT_KEYS);
    json_auto_t *sorted = json_loads(text, 0, NULL);
    free(text);
    return ob_params_text(sorted ? sorted : params, " ");
}

ob_status ob_workload_named(const char *name, const ob_workload **workload) {
    json_auto_t *known = json_array();
    for (const ob_workload *const *each = ob_workloads; *each; each++) {
        if (strcmp((*each)->name, name) == 0) {
            *workload = *each;
            return OB_OK;
        }
        json_array_append_new(known, json_string((*each)->name));
    }
    (void)ob_unknown("workload", name, known);
    return OB_BAD_INPUT;
}
