// The break-even search: measures, one after the other, the verdicts that tell most about where the GPU
// starts to win. It goes by the results alone, so a resumed run goes on where it stopped.
#ifndef OB_RUN_SEARCH_H
#define OB_RUN_SEARCH_H

#include "run/suite.h"

// For each of the job's searches. Call it after ob_run_suite.
ob_status ob_run_searches(ob_suite *suite);

#endif
