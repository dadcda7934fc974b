// Timing cases: a brief screening of each, then the finalists afresh and interleaved.
#ifndef OB_RUN_MEASURE_H
#define OB_RUN_MEASURE_H

#include "results/results.h"
#include "run/cases.h"

// Both leave each case's outcome, good or bad, in its record and in `results`. `sample_s` is how long one
// sample should take. A case that is screened again keeps its samples.
void ob_screen(ob_session *session, ob_results *results, const json_t *point, json_t *record,
               double sample_s);

// `gpu` may be NULL. Those that get through are marked "finalist"; one that was already keeps its samples
// too.
void ob_race(ob_session *session, ob_results *results, const json_t *point, json_t *cpu, json_t *gpu,
             double sample_s);

#endif
