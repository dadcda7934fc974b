// --cases-from: the points that repeat an earlier run's cases.
#ifndef OB_RUN_REPEAT_H
#define OB_RUN_REPEAT_H

#include "run/options.h"

// Adds points as in ob_list_points, not yet planned, to the object `points`. Each has "only": an object whose
// keys are the ob_case_kind of its cases, and whose values are what they had under "searched".
// The selection gets the earlier seed, wait policy, rounds and variants where it has none.
ob_status ob_repeated_points(const ob_options *options, json_t *points);

#endif
