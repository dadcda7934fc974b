#include "model/params.h"

#include "host/digest.h"
#include "host/pool.h"
#include "model/containers.h"
#include "model/kinds.h"

#include <offbench/io.h>

#include <stdlib.h>

// `steps`, the names of two input files, and a case's `threads` and `copy`.
enum { COMMON_PARAMS = 5 };

const ob_param ob_steps_param = {
    "steps", OB_COUNT, .initial = "1", .help = "applications to the same data", .low = 1, .high = 1e12};
const ob_param ob_threads_param = {
    "threads", OB_COUNT, .initial = "all", .help = "CPU threads", .low = 1, .high = OB_MAX_THREADS};
const ob_param ob_copy_param = {"copy", OB_CHOICE, .initial = "both",
                                .help = "how a GPU copies pageable memory",
                                .choices = ob_copy_names + OB_DIRECT_COPY};

const ob_param *const ob_common_params[] = {&ob_steps_param, &ob_threads_param, &ob_copy_param, NULL};

const ob_param *ob_param_named(const ob_workload *workload, const char *name) {
    for (const ob_param *const *param = ob_common_params; *param; param++)
        if (strcmp((*param)->name, name) == 0)
            return *param;
    for (const ob_param *param = workload->params; param->name; param++)
        if (strcmp(param->name, name) == 0)
            return param;
    return NULL;
}

bool ob_is_reading_option(const ob_param *param) {
    return ob_same(param->initial, OB_UNSET);
}

ob_value ob_text_value(const char *text) {
    return (ob_value){.kind = OB_TEXT, .text = ob_intern(text)};
}

ob_status ob_param_parse(const ob_param *param, const char *text, ob_value *value) {
    int choice = 0;
    if (param->kind == OB_CHOICE)
        OB_TRY(ob_choose(param->name, text, param->choices, &choice));
    if (param->kind == OB_CHOICE || param->kind == OB_TEXT ||
        (param->choices && ob_choose(param->name, text, param->choices, &choice) == OB_OK)) {
        *value = ob_text_value(text);
        return strlen(text) <= 400
                   ? OB_OK
                   : ob_fail(OB_BAD_INPUT, "%s: the value is longer than 400 characters", param->name);
    }
    value->kind = param->kind;
    const bool negative = param->kind == OB_COUNT && param->low < 0 && *text == '-';
    OB_TRY(param->kind == OB_COUNT ? ob_parse_count(param->name, text + negative, &value->count)
                                   : ob_parse_real(param->name, text, &value->real));
    if (negative)
        value->count = -value->count;
    const double number = param->kind == OB_COUNT ? (double)value->count : value->real;
    if (number < param->low || number > param->high)
        return ob_fail(OB_BAD_INPUT, "%s: %s is outside the range from %g to %g", param->name, text,
                       param->low, param->high);
    return OB_OK;
}

static int place_of(const ob_params *params, const char *name) {
    int i = 0;
    while (i < params->count && !ob_same(params->settings[i].name, name))
        i++;
    return i;
}

const ob_value *ob_params_find(const ob_params *params, const char *name) {
    const int i = place_of(params, name);
    return i < params->count ? &params->settings[i].value : NULL;
}

int64_t ob_params_count(const ob_params *params, const char *name) {
    const ob_value *value = ob_params_find(params, name);
    return value && value->kind == OB_COUNT ? value->count : 0;
}

bool ob_params_set(ob_params *params, const char *name, ob_value value) {
    const int i = place_of(params, name);
    if (i == OB_MAX_PARAMS)
        return false;
    if (i == params->count)
        params->settings[params->count++].name = ob_intern(name);
    params->settings[i].value = value;
    return true;
}

void ob_params_remove(ob_params *params, const char *name) {
    const int i = place_of(params, name);
    if (i < params->count)
        memmove(params->settings + i, params->settings + i + 1,
                (size_t)(--params->count - i) * sizeof(ob_setting));
}

static ob_status set_param(ob_params *params, const ob_param *param, const char *text) {
    ob_value value;
    OB_TRY(ob_param_parse(param, text, &value));
    if (!ob_is_reading_option(param) || !ob_same(text, param->initial))
        (void)ob_params_set(params, param->name, value);
    return OB_OK;
}

ob_status ob_params_parse(const ob_workload *workload, const char *settings, ob_params *params) {
    *params = (ob_params){0};
    const ob_param *end = workload->params;
    for (; end->name; end++)
        OB_TRY(set_param(params, end, end->initial));
    if (end - workload->params > OB_MAX_PARAMS - COMMON_PARAMS)
        return ob_fail(OB_BAD_INPUT, "%s has more than %d parameters", workload->name,
                       OB_MAX_PARAMS - COMMON_PARAMS);
    OB_TRY(set_param(params, &ob_steps_param, ob_steps_param.initial));
    ob_text words = ob_format("%s", settings);
    char *rest = NULL;
    for (char *value = strtok_r(words.s, " ", &rest); value; value = strtok_r(NULL, " ", &rest)) {
        const char *name = strsep(&value, "=");
        const ob_param *param = ob_param_named(workload, name);
        if (!param || !value)
            return ob_fail(OB_BAD_INPUT, "%s has a suite with an unknown setting, '%s'", workload->name,
                           name);
        OB_TRY(set_param(params, param, value));
    }
    return OB_OK;
}

// Through its text, since the value may come from a result file.
static ob_status store(const ob_param *param, ob_value given, void *field) {
    ob_value value;
    int word = 0;
    OB_TRY(ob_param_parse(param, ob_value_text(given).s, &value));
    if (param->kind == OB_CHOICE)
        return ob_choose(param->name, value.text, param->choices, field);
    if (param->kind == OB_COUNT && value.kind == OB_TEXT)
        OB_TRY(ob_choose(param->name, value.text, param->choices, &word));
    if (param->kind == OB_COUNT)
        *(int64_t *)field = value.kind == OB_TEXT ? -1 - word : value.count;
    else if (param->kind == OB_REAL)
        *(double *)field = value.real;
    else
        *(const char **)field = value.text;
    return OB_OK;
}

ob_status ob_params_store(const ob_workload *workload, const ob_params *params, void *problem) {
    for (const ob_param *param = workload->params; param->name; param++) {
        const ob_value *value = ob_params_find(params, param->name);
        void *field = (char *)problem + param->offset;
        // A count from an input file may lie outside the range that one can type.
        if (param->from_input && param->kind == OB_COUNT && value && value->kind == OB_COUNT)
            *(int64_t *)field = value->count;
        else
            OB_TRY(store(param, value ? *value : ob_text_value(param->initial), field));
    }
    return OB_OK;
}

void ob_params_from_input(const ob_workload *workload, const void *problem, ob_params *params) {
    for (const ob_param *param = workload->params; param->name; param++)
        if (param->from_input && param->kind == OB_COUNT)
            (void)ob_params_set(params, param->name,
                                ob_count_value(*(const int64_t *)((const char *)problem + param->offset)));
        else if (param->from_input)
            ob_params_remove(params, param->name);
}

ob_text ob_value_text(ob_value value) {
    return value.kind == OB_COUNT  ? ob_format("%lld", (long long)value.count)
           : value.kind == OB_REAL ? ob_exact_text(value.real)
                                   : ob_format("%s", value.text);
}

// Some tools write 2.0 as 2, so a count equals the real of the same value.
static uint64_t digest_value(uint64_t so_far, const ob_value *value) {
    if (value->kind == OB_TEXT)
        return ob_digest(so_far, value->text, strlen(value->text));
    const bool whole = value->kind == OB_REAL && value->real >= -0x1p62 && value->real <= 0x1p62 &&
                       value->real == (double)(int64_t)value->real;
    const int64_t bits = whole ? (int64_t)value->real : value->count;
    return ob_digest(so_far, &bits, sizeof bits);
}

bool ob_values_equal(const ob_value *a, const ob_value *b) {
    return a && b ? digest_value(OB_EMPTY_DIGEST, a) == digest_value(OB_EMPTY_DIGEST, b) : a == b;
}

ob_text ob_params_text(const ob_params *params, const char *separator) {
    ob_text text = {""};
    for (const ob_setting *s = params->settings; s < params->settings + params->count; s++)
        ob_append(&text, separator, "%s=%s", s->name, ob_value_text(s->value).s);
    return text;
}

// FNV's last step is nearly linear, so each term is mixed before the terms are added.
uint64_t ob_params_digest(const ob_params *params) {
    uint64_t sum = 0;
    for (const ob_setting *s = params->settings; s < params->settings + params->count; s++) {
        uint64_t term = digest_value(ob_digest(OB_EMPTY_DIGEST, s->name, strlen(s->name) + 1), &s->value);
        term = (term ^ term >> 31) * UINT64_C(0x9E3779B97F4A7C15);
        sum += term ^ term >> 29;
    }
    return sum;
}

ob_text ob_point_key(const ob_parameter_point *point) {
    return ob_format("%llx %s", (unsigned long long)ob_params_digest(&point->params), point->workload);
}
