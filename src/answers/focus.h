// The one verdict that a workload's answer is about, and the verdicts round it.
#ifndef OB_ANSWERS_FOCUS_H
#define OB_ANSWERS_FOCUS_H

#include "answers/lines.h"

// A new list of the workloads that have a verdict, in the study's order.
const char **ob_list_judged_workloads(const ob_study *study);

// In the headline's setting, or the nearest that was run: the largest size that the search scanned; or, where
// the user chose the size or nothing was searched, the longest of the points that were asked for. Both
// members are NULL if the workload has no verdict.
ob_judged ob_find_focus(const ob_study *study, const char *workload);

// Whether that point and setting differ from the focus's only along the workload's axes. The point may lack
// an axis's parameters.
bool ob_is_around(const ob_study *study, ob_judged focus, const ob_parameter_point *point,
                  ob_scenario scenario, ob_host_memory memory);

// A new list of the verdicts of which that holds, the focus included.
ob_judged *ob_list_around(const ob_study *study, ob_judged focus);

// What the user has before any port or tuning: omp/plain, on the most threads that it was timed with. NULL if
// it wasn't.
const ob_case *ob_todays_case(const ob_contest *contest);

#endif
