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

// `params` without them, and with each of them set to `value`.
ob_params ob_params_without(const ob_params *params, const ob_axis *axis);
ob_params ob_params_with(const ob_params *params, const ob_axis *axis, int64_t value);

#endif
