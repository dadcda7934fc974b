// --cases-from: the points that repeat an earlier run's cases.
#ifndef OB_MEASURE_REPEAT_H
#define OB_MEASURE_REPEAT_H

#include "measure/plan.h"

// Reads the earlier run into the options, whose selection gets its seed, wait policy, rounds and variants
// where it has none.
ob_status ob_read_repeated_run(ob_options *options);

// Adds that run's points, not yet planned, each with its list of cases.
ob_status ob_add_repeated_points(const ob_options *options, ob_points *points);

#endif
