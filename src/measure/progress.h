// A bar with the time left, on standard error, when that is a terminal.
#ifndef OB_MEASURE_PROGRESS_H
#define OB_MEASURE_PROGRESS_H

#include "measure/job.h"

typedef struct ob_progress {
    size_t done, total; // first rounds of the cases that the user asked for
    double start_s;
    double search_end_s; // while a search goes on, which knows only the most time that it has left; else 0
} ob_progress;

ob_progress ob_progress_start(const ob_job *job);

// Shows that a round of this variant is next.
void ob_progress_show(const ob_progress *progress, const char *workload, const char *variant);

// Takes the bar away, before other output.
void ob_progress_clear(void);

#endif
