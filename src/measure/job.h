// The points, the worker and the variants of one command, and the cases that they make.
#ifndef OB_MEASURE_JOB_H
#define OB_MEASURE_JOB_H

#include "measure/plan.h"
#include "measure/session.h"

typedef struct ob_job {
    const ob_options *options;
    ob_planned_point *points;   // three lists
    ob_planned_point *searches; // a point for each workload whose thresholds are to be found
    ob_variant_info *variants;  // those of the session's that are selected and can run
    ob_session session;
} ob_job;

// Applies --variant, --shard, --require-backend and --require-gpu, and warns of selected backends that can't
// run. The job starts zeroed; close it whatever comes back.
ob_status ob_job_open(ob_job *job, const ob_options *options, ob_purpose purpose);
void ob_job_close(ob_job *job);

bool ob_job_uses(const ob_job *job, ob_place device);

// A new list of a point's cases in one scenario. They have neither a name nor an outcome, and own nothing.
ob_case *ob_list_cases(const ob_job *job, const ob_planned_point *point, ob_scenario scenario);

#endif
