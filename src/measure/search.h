// The search: measures, one after the other, the verdicts that tell most about where the GPU starts to win.
// It goes by the study alone, so a resumed run goes on where it stopped.
#ifndef OB_MEASURE_SEARCH_H
#define OB_MEASURE_SEARCH_H

#include "measure/queue.h"

// For each of the job's searches. Call it after ob_run_suite.
ob_status ob_run_searches(ob_queue *queue);

#endif
