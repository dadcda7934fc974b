#include "arrays.h"

#include <offbench/launch_gpu.h>

OB_RANGE_KERNEL(convert_groups, conversion, RECORDS_TEAM, 0)(const conversion *c, int64_t group) {
    records_convert(c, group);
}

static ob_status convert(ob_run *run, conversion c) {
    return convert_groups(run, records_groups(&c.r), c);
}

static ob_status change_words(ob_run *run, records_steps job) {
    return records_launch_steps(run, job);
}
