// Measures a job's cases and gives the verdicts, keeping the result file up to date.
#ifndef OB_RUN_SUITE_H
#define OB_RUN_SUITE_H

#include "results/results.h"
#include "run/cases.h"

typedef struct ob_suite {
    ob_job *job;
    ob_results *results;
    const char *path;
    double deadline_s;    // by ob_now_s, or INFINITY
    json_t *second_looks; // those still to take, the oldest first
    size_t races;
    double next_write_s;
} ob_suite;

// The job's points. Leaves alone the cases and verdicts that the results have already, but for skipped ones.
// A failed case is a record, not a failure of this call.
ob_status ob_run_suite(ob_suite *suite);

// Puts the record among the results, and writes the file if that is due.
ob_status ob_suite_keep(ob_suite *suite, json_t *record);

#endif
