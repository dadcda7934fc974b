// How much the CPU's speed changed in the course of a run.
//
// On a shared host other guests slow the CPU for seconds on end, which no one race shows, and often not two.
// All of a run's races together do.
#ifndef OB_RESULTS_DRIFT_H
#define OB_RESULTS_DRIFT_H

#include "results/results.h"

// The factor within which a CPU finalist's time stayed from one race to its next, nine times in ten. A
// workload has few races, so the whole run's factor counts if that is larger.
double ob_cpu_drift(const ob_results *results, const char *workload);

#endif
