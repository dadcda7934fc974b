// Whether times changed between two runs by more than a threshold and their noise.
//
// A time differs far more between runs than among the samples of one, and with heavy tails. So a change is
// held against the case's own noise, and against the spread of all the cases' changes. A fault in the code
// slows all of a variant's cases, which noise doesn't, so groups of cases are judged as well.
#ifndef OB_ANALYSIS_CHANGES_H
#define OB_ANALYSIS_CHANGES_H

#include "analysis/statistics.h"

typedef enum ob_change_kind { OB_SAME, OB_UNCLEAR, OB_FASTER, OB_SLOWER } ob_change_kind;

enum { OB_GROUPINGS = 2 };

// All in natural logarithms of times.
typedef struct ob_change {
    double by;    // the new time over the old
    double error; // its standard error, by the case's own measurements
    size_t
        groups[OB_GROUPINGS]; // numbers from 0, distinct between groupings: its variant's and its workload's

    ob_change_kind kind;
    double limit; // the least change that would have counted, alone or in a group
} ob_change;

// The standard error of a time's logarithm: from the medians of its rounds, which it sorts, if there are two
// or more; or else from its interval.
double ob_time_error(ob_estimate time, double *rounds, size_t count);

// Sets each kind and limit. `threshold` is a share: 0.1. `rounds` is that of the run with fewer. False if
// there was no memory.
bool ob_judge_changes(ob_change *changes, size_t count, int rounds, double threshold);

#endif
