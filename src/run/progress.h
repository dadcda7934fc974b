// A bar with the time left, on standard error, when that is a terminal.
#ifndef OB_RUN_PROGRESS_H
#define OB_RUN_PROGRESS_H

#include "run/cases.h"

typedef struct ob_progress {
    size_t done, total; // cases
    double start_s;
} ob_progress;

ob_progress ob_progress_start(const ob_job *job);

// Shows that `record` is next.
void ob_progress_show(const ob_progress *progress, const json_t *record);

// The same for the search, which knows only the most time that it has left for this workload.
void ob_progress_searching(const json_t *record, double left_s);

// Takes the bar away, before other output.
void ob_progress_clear(void);

#endif
