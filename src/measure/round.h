// One round of one case, in the worker.
#ifndef OB_MEASURE_ROUND_H
#define OB_MEASURE_ROUND_H

#include "measure/session.h"

// Leaves the outcome, good or bad, in the case: a round and the ceilings that it needs, or a status and no
// times. It may add the workload's picture to the study.
void ob_run_round(ob_session *session, ob_study *study, const ob_contest *contest, ob_case *c,
                  ob_sampling sampling);

#endif
