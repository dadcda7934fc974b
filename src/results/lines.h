// Verdicts in lines: those of one workload, scenario and host memory that differ along one axis alone.
// An axis is "size", the product of the parameters that set the size, or the name of one other parameter.
#ifndef OB_RESULTS_LINES_H
#define OB_RESULTS_LINES_H

#include "analysis/break_even.h"
#include "host/text.h"
#include "results/results.h"

#include <offbench/workload.h>

enum { OB_MAX_MARKS = 4096 };

// An object with each axis's parameters, as an array, by its name. The context keeps it, and gets it from
// this program's workload if it has none. NULL if there is neither.
json_t *ob_axes_of(json_t *context, const char *workload);

// The product of the parameters that are named in the array `names`.
double ob_place_on(const json_t *names, const json_t *params);

// Those parameters' values as people say them: "300×300".
ob_text ob_place_text(const json_t *names, const json_t *params);

// A new copy of `params` without them.
json_t *ob_params_without(const json_t *params, const json_t *names);

// The key of the line through `entry`, which has a verdict's workload, params, scenario and host_memory.
ob_text ob_line_key(const json_t *entry, const char *axis, const json_t *names);

// A new object of lines by their keys. Each has its "axis", its "names", and its "verdicts" in ascending
// order.
json_t *ob_list_lines(const ob_results *results, bool with_no_gpu);

// Fills up to OB_MAX_MARKS marks, and returns how many. `line` may be NULL.
size_t ob_line_marks(const ob_results *results, const json_t *line, ob_mark *marks);

#endif
