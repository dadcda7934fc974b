// What `port` takes from a study: the variant to write out, and when it is to run instead of the original.
#ifndef OB_ANSWERS_PORTING_H
#define OB_ANSWERS_PORTING_H

#include "model/study.h"

typedef struct ob_port_plan {
    const char *backend;
    const ob_contest *contest; // the largest at which `chosen` ran; without that, any of the workload's
    const ob_case *chosen;     // NULL if no tuned variant of the backend was measured
    const char *condition;     // on the integer parameters, as C; NULL for always
    const char *words;         // all that, in sentences
} ob_port_plan;

// `backend` may be NULL for the winner's: omp where the GPU was measured and never won, and otherwise
// omp-target.
ob_status ob_plan_port(const ob_study *study, const char *workload, const char *backend, bool takes_steps,
                       ob_port_plan *plan);

#endif
