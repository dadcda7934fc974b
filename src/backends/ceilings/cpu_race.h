// Measuring a rate on several threads. All work until one deadline, so that a slow thread doesn't leave the
// others idle, and nothing needs calibrating.
#ifndef OB_BACKENDS_CEILINGS_CPU_RACE_H
#define OB_BACKENDS_CEILINGS_CPU_RACE_H

#include <offbench/backend.h>

// Does some microseconds of one thread's work, and returns how much that was.
typedef double ob_lap(void *argument, int thread);

// The amount a second, over all the awake threads, in the best of `tries` races of `race_s` each.
double ob_best_rate(const ob_backend *backend, ob_lap *lap, void *argument, int tries, double race_s);

#endif
