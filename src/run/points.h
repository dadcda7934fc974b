// From suites, --set and --sweep to the parameter points of a run.
#ifndef OB_RUN_POINTS_H
#define OB_RUN_POINTS_H

#include "run/options.h"

#include <offbench/status.h>

typedef enum ob_purpose { OB_FOR_CHECK, OB_FOR_RUN, OB_FOR_SOLVE, OB_FOR_SEARCH } ob_purpose;

enum { OB_MAX_POINTS = 4096 };

// Gives a new array, without repeats, of objects with
//   workload, params
//   scenarios        a mask of ob_scenario
//   variants         globs with spaces between, for those that the suite runs at this point
//   threads, copy    the values that its cases take
//   refusal          only if it can't fit in host memory: why
//   only             see ob_repeated_points
// Needs no worker. Fails unless at least one point can run.
ob_status ob_list_points(const ob_options *options, ob_purpose purpose, json_t **points);

// Has the workload look at the point, which also resolves what the input file decides.
ob_status ob_plan_point(json_t *point, ob_paths input, bool solving);

// The threads for work outside the cases: the most that any case has, up to what the machine allows.
int ob_points_threads(const json_t *points);

#endif
