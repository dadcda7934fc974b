// Two studies, case by case. docs/ci.md explains the outcomes.
#ifndef OB_ANSWERS_COMPARE_H
#define OB_ANSWERS_COMPARE_H

#include "model/study.h"

// The first three fail the gate, and the fourth leaves it undecided.
typedef enum ob_comparison_outcome {
    OB_NOW_FAILS,
    OB_VANISHED,
    OB_SLOWER,
    OB_NOT_JUDGED,
    OB_FASTER,
    OB_UNCLEAR,
    OB_NEW_CASE,
    OB_SAME,
    OB_COMPARISON_OUTCOMES,
} ob_comparison_outcome;

// A case, or else a ratio, with its contest. All NULL where a study has none.
typedef struct ob_compared {
    const ob_contest *contest;
    const ob_case *c;
    const ob_ratio *ratio;
} ob_compared;

typedef struct ob_comparison {
    ob_comparison_outcome outcome;
    ob_compared before, after;
    double change, limit; // the factor by which it got slower, and the least that would have counted; or 0
    const char *reason;   // why it failed, vanished or isn't judged; or NULL
} ob_comparison;

// Its time, or its ratio; 0 if it has none.
double ob_compared_value(ob_compared entry);

// Gives a new list with a row for each case of either study, or with `ratios` for each ratio of omp-target to
// cuda and each failed case. What the search chose is left out unless both have it, or it failed. `threshold`
// is a share: 0.1.
ob_status ob_compare(const ob_study *old, const ob_study *new, double threshold, bool ratios,
                     ob_comparison **rows);

#endif
