// From suites, --set, --sweep and --cases-from to the parameter points of a run.
#ifndef OB_MEASURE_PLAN_H
#define OB_MEASURE_PLAN_H

#include "measure/options.h"

typedef enum ob_purpose { OB_FOR_CHECK, OB_FOR_RUN, OB_FOR_SOLVE, OB_FOR_SEARCH } ob_purpose;

enum { OB_MAX_POINTS = 4096 };

// A case of an earlier run.
typedef struct ob_repeated_case {
    ob_scenario scenario;
    const char *key; // its ob_candidate_key
    ob_origin origin;
    double time_s;
} ob_repeated_case;

typedef struct ob_planned_point {
    ob_parameter_point point;
    unsigned scenarios;     // ob_scenario flags
    const char *variants;   // globs with spaces between, for those that the suite runs at this point
    int *threads;           // a list of the values that its cases take
    unsigned copies;        // likewise: 1 << ob_copy_way
    const char *refusal;    // why it can't fit in host memory, or NULL
    ob_repeated_case *only; // with --cases-from, a list of its cases
} ob_planned_point;

// Points in the order of their first mention, without repeats.
typedef struct ob_points {
    ob_planned_point *all;
    ob_index *by_key;
} ob_points;

// The entry for that point, which is added, with nothing else set, if it is missing.
ob_planned_point *ob_open_point(ob_points *points, const ob_parameter_point *point);

void ob_include_threads(ob_planned_point *point, int threads);

// Gives a new list; free it whatever comes back. Needs no worker. Fails unless at least one point can run.
ob_status ob_list_points(const ob_options *options, ob_purpose purpose, ob_planned_point **points);
void ob_point_free(ob_planned_point *point);
void ob_points_free(ob_planned_point **points);

// Has the workload look at the point, which also resolves what the input file decides.
ob_status ob_plan_point(ob_parameter_point *point, ob_paths input, bool solving);

// The threads for work outside the cases: the most that any case has, up to what the machine allows.
int ob_points_threads(const ob_planned_point *points);

#endif
