// From which size, and from how many steps, the GPU wins. That follows from the verdicts and their rounds
// alone, whoever chose the points.
#ifndef OB_ANSWERS_THRESHOLDS_H
#define OB_ANSWERS_THRESHOLDS_H

#include "model/study.h"

// A new list, for ob_break_evens_free.
ob_break_even *ob_find_break_evens(const ob_study *study);

// The same for one workload, with a handicap as in ob_list_lines. Their reasons and repayments, which speak
// of time, don't hold then.
ob_break_even *ob_find_handicapped_break_evens(const ob_study *study, const char *only, double handicap);

#endif
