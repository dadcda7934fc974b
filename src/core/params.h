// Parameters: from text to JSON values, in which they travel and are recorded, and on into a problem.
#ifndef OB_CORE_PARAMS_H
#define OB_CORE_PARAMS_H

#include "host/text.h"

#include <offbench/workload.h>

#include <jansson.h>

// `steps` is part of a parameter point. `threads` and `copy` tell apart the cases at one point.
extern const ob_param ob_steps_param, ob_threads_param, ob_copy_param;

// The workload's own, or one of those three; NULL if there is none.
const ob_param *ob_param_named(const ob_workload *workload, const char *name);

// Checks the text against the parameter's kind and range, and gives a new JSON value.
ob_status ob_param_parse(const ob_param *param, const char *text, json_t **value);

// A new object with every parameter of a point: the defaults, then `settings` ("KEY=VALUE KEY=VALUE").
ob_status ob_params_parse(const ob_workload *workload, const char *settings, json_t **params);

// Writes `params` into the problem's fields. Texts stay owned by `params`.
ob_status ob_params_store(const ob_workload *workload, const json_t *params, void *problem);

// Updates `params` with the counts that an input file has decided.
void ob_params_from_input(const ob_workload *workload, const void *problem, json_t *params);

// A value as a user would type it.
ob_text ob_value_text(const json_t *value);

// "KEY=VALUE" for each, with `separator` between.
ob_text ob_params_text(const json_t *params, const char *separator);

// The same in the order of their names, since a tool that a file has been through may have reordered them.
ob_text ob_params_key(const json_t *params);

// The names of the scenarios, by bit number, and of the kinds of host memory. Both end with NULL.
extern const char *const ob_scenario_names[];
extern const char *const ob_host_memory_names[];

ob_status ob_workload_named(const char *name, const ob_workload **workload);

#endif
