// The values that --set and --sweep give to a workload's parameters.
#ifndef OB_MEASURE_SWEEP_H
#define OB_MEASURE_SWEEP_H

#include "measure/options.h"

typedef struct ob_given {
    const ob_param *param;
    ob_value *values; // a list, never empty
} ob_given;

// Gives a new list, without the parameters that this workload lacks. Free it whatever comes back.
ob_status ob_list_given(const ob_options *options, const ob_workload *workload, ob_given **given);
void ob_given_free(ob_given **given);

// OB_BAD_INPUT, for more than OB_MAX_POINTS.
ob_status ob_too_many_points(void);

#endif
