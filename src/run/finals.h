// Chooses the cases that race for a verdict.
#ifndef OB_RUN_FINALS_H
#define OB_RUN_FINALS_H

#include "run/suite.h"

// Races the best CPU case of `records` against the best GPU case from `host_memory`; or alone, for NULL.
// Where the outcome puts that choice in doubt, a challenger gets a race too.
void ob_suite_finals(ob_suite *suite, const json_t *point, const json_t *records, const char *host_memory,
                     double sample_s);

#endif
