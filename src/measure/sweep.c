#include "measure/sweep.h"

#include "measure/plan.h"

#include <stdlib.h>

ob_status ob_too_many_points(void) {
    return ob_fail(OB_BAD_INPUT, "the sweeps make more than %d parameter points", OB_MAX_POINTS);
}

static ob_status append_value(ob_given *given, const char *text) {
    ob_value value;
    OB_TRY(ob_param_parse(given->param, text, &value));
    arrput(given->values, value);
    return OB_OK;
}

static double number_of(ob_value value) {
    return value.kind == OB_COUNT ? (double)value.count : value.kind == OB_REAL ? value.real : -1;
}

// LO..HI doubles from LO, and ends with HI.
static ob_status append_range(ob_given *given, const char *low, const char *high) {
    ob_value first, last;
    OB_TRY(ob_param_parse(given->param, low, &first));
    OB_TRY(ob_param_parse(given->param, high, &last));
    double number = number_of(first);
    if (number < 0 || number > number_of(last))
        return ob_fail(OB_BAD_INPUT, "%s: a range goes from a number, 0 or more, up to a higher one",
                       given->param->name);
    while (number < number_of(last)) {
        arrput(given->values, first.kind == OB_COUNT ? ob_count_value((int64_t)number)
                                                     : ((ob_value){OB_REAL, .real = number}));
        number = number > 0 ? 2 * number : 1;
    }
    arrput(given->values, last);
    return OB_OK;
}

static ob_status append_sweep(ob_given *given, char *text) {
    for (char *item; (item = strsep(&text, ","));) {
        char *dots = given->param->kind == OB_TEXT ? NULL : strstr(item, "..");
        if (dots)
            *dots = '\0';
        OB_TRY(dots ? append_range(given, item, dots + 2) : append_value(given, item));
        if (arrlen(given->values) > OB_MAX_POINTS)
            return ob_too_many_points();
    }
    return OB_OK;
}

static ob_status add_given(const ob_options *options, const ob_param *param, const char *text, bool sweeps,
                           ob_given **all) {
    if (sweeps && ob_pair_text(options->selection.set, param->name))
        return ob_fail(OB_BAD_INPUT, "%s is both set and swept", param->name);
    if (param->from_input && options->input.main)
        return ob_fail(OB_BAD_INPUT, "%s can't be set: the input file decides it", param->name);
    if (ob_is_reading_option(param) && !options->input.main)
        return ob_fail(OB_BAD_INPUT, "%s says how to read a file, so it needs --input", param->name);
    arrput(*all, (ob_given){param});
    if (!sweeps)
        return append_value(&arrlast(*all), text);
    char *copy = strdup(text);
    const ob_status status = copy ? append_sweep(&arrlast(*all), copy) : ob_fail(OB_FAILED, "out of memory");
    free(copy);
    return status;
}

ob_status ob_list_given(const ob_options *options, const ob_workload *workload, ob_given **given) {
    *given = NULL;
    for (int sweeps = 0; sweeps < 2; sweeps++) {
        const ob_pair *pairs = sweeps ? options->selection.sweep : options->selection.set;
        OB_EACH(pair, pairs) {
            const ob_param *param = ob_param_named(workload, pair->name);
            if (param && !(ob_is_reading_option(param) && ob_same(pair->text, param->initial)))
                OB_TRY(add_given(options, param, pair->text, sweeps, given));
        }
    }
    return OB_OK;
}

void ob_given_free(ob_given **given) {
    OB_EACH(each, *given) {
        arrfree(each->values);
    }
    arrfree(*given);
}
