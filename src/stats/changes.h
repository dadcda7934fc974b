// Whether times changed between two runs by more than a threshold and their noise.
//
// The noise is never taken from the changes themselves, which would let a slow-down excuse itself. A fault in
// the code slows all of a variant's cases, which noise doesn't, so groups of cases are judged as well.
#ifndef OB_STATS_CHANGES_H
#define OB_STATS_CHANGES_H

#include "stats/statistics.h"

// No noise excuses a change by this factor, which leaves a doubled time some room to be measured short.
#define OB_LARGEST_EXCUSE 1.8

enum { OB_GROUPINGS = 2 };

// All in natural logarithms of times.
typedef struct ob_change {
    double by;    // the new time over the old
    double error; // its standard error, by the case's own measurements
    double drift; // the standard deviation of what befalls a whole run, and so doesn't average out

    // Numbers from 0, distinct between groupings: its variant's and its workload's.
    size_t groups[OB_GROUPINGS];

    double fastest; // the new run's fastest round over the old time

    bool erratic; // it is slower, but also ran as fast as before, so the machine was disturbed
    bool counts;  // it is beyond the threshold and the noise, alone or with its group
    double limit; // the least change that would have counted
} ob_change;

// Sets the last three fields of each. `threshold` is a share: 0.1. False if there was no memory.
bool ob_judge_changes(ob_change *changes, size_t count, double threshold);

#endif
