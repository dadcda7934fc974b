// Chooses, by measurement, how a `tuned` variant runs each of a function's parallel loops.
#ifndef OB_WORKER_TUNING_H
#define OB_WORKER_TUNING_H

#include "function/choices.h"
#include "model/round.h"
#include "worker/case.h"

typedef struct ob_tuning {
    const ob_function *function;
    const char *build; // the variant's shared object
    ob_mapping_choice chosen[OB_FUNCTION_LOOPS];
    bool resident; // the variant makes one launch of each serial loop that allows it, whose shares are fixed
    bool timing;   // the variant is to add each loop's time to `spent_s`
    double spent_s[OB_FUNCTION_LOOPS]; // in this run
} ob_tuning;

// Sets the choices of the case's tuning: those that were made before for the same point, backend and
// threads, or new ones. Call it once the case is open.
ob_status ob_tune(ob_case *c);

// Lists each loop's choice in words, and its share of the time.
void ob_report_choices(const ob_case *c, ob_findings *findings);

#endif
