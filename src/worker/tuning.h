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

    // In a screening run, a loop's launches take its ways in turn, two each, and then keep to the fastest.
    bool screening;
    int64_t launches[OB_FUNCTION_LOOPS];
    double launch_s[OB_FUNCTION_LOOPS][OB_MOST_WAYS]; // the least, or 0
    int way_count[OB_FUNCTION_LOOPS];
} ob_tuning;

// The way for a loop's next launch; and, while `timing`, what that took.
int ob_next_way(const ob_tuning *tuning, int loop);
void ob_note_launch(ob_tuning *tuning, int loop, int way, double time_s);

// Sets the choices of the case's tuning: those that were made before for the same point, backend and
// threads, or new ones. Call it once the case is open.
ob_status ob_tune(ob_case *c);

// Lists each loop's choice in words, and its share of the time.
void ob_report_choices(const ob_case *c, ob_findings *findings);

#endif
