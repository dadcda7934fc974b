// Measures a job's cases and gives the verdicts, keeping the result file up to date.
#ifndef OB_RUN_SUITE_H
#define OB_RUN_SUITE_H

#include "results/results.h"
#include "run/cases.h"

// Leaves alone the cases and verdicts that `results` has already, but for skipped ones. A failed case is a
// record, not a failure of this call. `deadline_s` is by ob_now_s, or INFINITY.
ob_status ob_run_suite(ob_job *job, ob_results *results, const char *path, double deadline_s);

#endif
