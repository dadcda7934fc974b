// The axes along which thresholds are found: "size", which is the product of the parameters that set the
// size, "steps", and perhaps a parameter that adds work.
#ifndef OB_MODEL_AXES_H
#define OB_MODEL_AXES_H

#include "model/params.h"

typedef struct ob_axis {
    const char *name;
    const char **params; // a list of names
} ob_axis;

typedef struct ob_axes {
    const char *workload;
    ob_axis *all; // a list
} ob_axes;

ob_axes ob_list_axes(const ob_workload *workload);
void ob_axes_free(ob_axes *axes);

// NULL if there is none, and also for NULL.
const ob_axis *ob_find_axis(const ob_axes *axes, const char *name);

bool ob_is_size(const ob_axis *axis);

// The product of the axis's parameters; 1 for NULL.
double ob_place_on(const ob_axis *axis, const ob_params *params);

// Their values as people say them: "300×300".
ob_text ob_place_text(const ob_axis *axis, const ob_params *params);

// Those values with the parameter's name, if the axis has only one: "300×300", "count=4,096" or "steps=8".
ob_text ob_name_place(const ob_axis *axis, const char *values);

// A point's place on each axis whose parameters it has: "300×300 and steps=8". One step and no added work go
// without saying, except on the axis called `always`. That and `axes` may be NULL.
ob_text ob_point_words(const ob_axes *axes, const ob_params *params, const char *always);

// The same, but never empty.
ob_text ob_point_name(const ob_axes *axes, const ob_params *params, const char *always);

// `params` without those of any axis. `axes` may be NULL.
ob_params ob_params_off_axes(const ob_params *params, const ob_axes *axes);

// `params` without those of one axis, and with each of them set to `value`.
ob_params ob_params_without(const ob_params *params, const ob_axis *axis);
ob_params ob_params_with(const ob_params *params, const ob_axis *axis, int64_t value);

#endif
