// Chooses, by measurement, how a `tuned` variant runs each of a function's parallel loops.
#ifndef OB_WORKER_TUNING_H
#define OB_WORKER_TUNING_H

#include "function/interface/description.h"
#include "worker/case.h"

typedef struct ob_mapping_choice {
    int way;      // among the loop's; 0 is the plain one
    bool dynamic; // a CPU's threads take pieces as they come free
} ob_mapping_choice;

typedef struct ob_tuning {
    const ob_description *description;
    ob_mapping_choice chosen[OB_FUNCTION_LOOPS];
    bool resident; // the variant makes one launch of each serial loop that allows it, whose shares are fixed
    bool timing;   // the variant is to add each loop's time to `spent_s`
    double spent_s[OB_FUNCTION_LOOPS]; // in this run
} ob_tuning;

// Sets the choices of the case's tuning: those that this worker made before for the same point, variant and
// threads, or new ones. Call it once the case is open.
ob_status ob_tune(ob_case *c);

// A new list, with the choice for each loop in words.
const char **ob_describe_choices(const ob_case *c);

#endif
