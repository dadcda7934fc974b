// Parameters: from text to values, in which they travel and are recorded, and on into a problem.
#ifndef OB_MODEL_PARAMS_H
#define OB_MODEL_PARAMS_H

#include "host/text.h"

#include <offbench/workload.h>

enum { OB_MAX_PARAMS = 48 };

typedef struct ob_value {
    ob_param_kind kind; // a choice, or a word in a count's place, is OB_TEXT
    union {
        int64_t count;
        double real;
        const char *text; // from ob_intern
    };
} ob_value;

typedef struct ob_setting {
    const char *name; // from ob_intern
    ob_value value;
} ob_setting;

// In the order of the workload's own list. Comparisons ignore the order, which other tools may change.
typedef struct ob_params {
    int count;
    ob_setting settings[OB_MAX_PARAMS];
} ob_params;

// A workload with a value for each of its parameters and for `steps`.
typedef struct ob_parameter_point {
    const char *workload;
    ob_params params;
} ob_parameter_point;

// `steps` is part of a parameter point. `threads` and `copy` tell apart the cases at one point.
extern const ob_param ob_steps_param, ob_threads_param, ob_copy_param;
extern const ob_param *const ob_common_params[]; // those three, and then NULL

// The workload's own, or one of those three; NULL if there is none.
const ob_param *ob_param_named(const ob_workload *workload, const char *name);

// Whether the parameter only says how to read an input file. Its default is OB_UNSET, and a point has it only
// while it is set, so that it doesn't tell apart the points of generated data.
bool ob_is_reading_option(const ob_param *param);

// Checks the text against the parameter's kind and range.
ob_status ob_param_parse(const ob_param *param, const char *text, ob_value *value);

// Every parameter of a point: the defaults, then `settings` ("KEY=VALUE KEY=VALUE").
ob_status ob_params_parse(const ob_workload *workload, const char *settings, ob_params *params);

// Writes the values into the problem's fields, and the defaults of those that `params` lacks.
ob_status ob_params_store(const ob_workload *workload, const ob_params *params, void *problem);

// Updates `params` with the counts that an input file has decided.
void ob_params_from_input(const ob_workload *workload, const void *problem, ob_params *params);

// NULL if there is none.
const ob_value *ob_params_find(const ob_params *params, const char *name);

// 0 unless there is a count of that name.
int64_t ob_params_count(const ob_params *params, const char *name);

// Replaces or adds. False if there is no room, which ob_params_parse rules out for a workload's own.
bool ob_params_set(ob_params *params, const char *name, ob_value value);
void ob_params_remove(ob_params *params, const char *name);

static inline ob_value ob_count_value(int64_t count) {
    return (ob_value){.kind = OB_COUNT, .count = count};
}
ob_value ob_text_value(const char *text);

// Either may be NULL.
bool ob_values_equal(const ob_value *a, const ob_value *b);

// A value as a user would type it.
ob_text ob_value_text(ob_value value);

// "KEY=VALUE" for each, with `separator` between.
ob_text ob_params_text(const ob_params *params, const char *separator);

// Equal for equal parameters in any order.
uint64_t ob_params_digest(const ob_params *params);
ob_text ob_point_key(const ob_parameter_point *point);

#endif
