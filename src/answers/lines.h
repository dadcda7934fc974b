// Verdicts in lines: those of one workload, scenario and host memory that differ along one axis alone.
#ifndef OB_ANSWERS_LINES_H
#define OB_ANSWERS_LINES_H

#include "model/study.h"
#include "stats/crossing.h"

// A verdict with its contest; both NULL for none.
typedef struct ob_judged {
    const ob_contest *contest;
    const ob_verdict *verdict;
} ob_judged;

// It points into the study, and so holds until that changes.
typedef struct ob_line {
    const ob_axis *axis;
    ob_judged *verdicts; // two lists, in ascending order of place
    ob_mark *marks;
    double handicap; // the factor by which the GPU's times count longer in its marks and thresholds
} ob_line;

typedef struct ob_lines {
    ob_line *all; // a list
    ob_index *by_key;
} ob_lines;

// The verdict's winner and speed-up if the GPU's time counted `handicap` times as long, as it does where an
// hour of it costs that many of the CPU's.
ob_verdict ob_handicapped(const ob_verdict *verdict, double handicap);

// Of one workload, or of all for NULL. Verdicts without a GPU count only if `with_no_gpu`. `handicap` is 1
// where only time counts.
ob_lines ob_list_lines(const ob_study *study, const char *workload, bool with_no_gpu, double handicap);
void ob_lines_free(ob_lines *lines);

// The line along `axis` through that point. It is empty if no verdict lies on it.
ob_line ob_find_line(const ob_lines *lines, const ob_parameter_point *point, ob_scenario scenario,
                     ob_host_memory memory, const ob_axis *axis);

// The threshold within one of the line's brackets.
ob_fitted_crossing ob_fit_bracket(const ob_line *line, ob_bracket bracket);

#endif
