// Where a speed-up passes 1: a weighted straight line through its logarithm against that of the place, with
// an interval from resampled rounds.
#ifndef OB_STATS_CROSSING_H
#define OB_STATS_CROSSING_H

#include "stats/line.h"

enum { OB_MAX_FITTED = 24 };

// A measured speed-up, with the times of the rounds behind it.
typedef struct ob_speedup_point {
    double at;
    ob_estimate speedup;
    size_t cpu_rounds, gpu_rounds; // at least 1 each
    double cpu_s[OB_MAX_ROUNDS], gpu_s[OB_MAX_ROUNDS];
} ob_speedup_point;

typedef struct ob_fitted_crossing {
    ob_estimate threshold;
    double cost; // the most that choosing the wrong side within the interval adds, as a share of the time
} ob_fitted_crossing;

// From 2 to OB_MAX_FITTED points in ascending order. The bracket's ends are clear wins for different sides,
// so the threshold lies between them. The same points always give the same answer.
ob_fitted_crossing ob_fit_crossing(const ob_speedup_point *points, size_t count, ob_bracket bracket);

#endif
