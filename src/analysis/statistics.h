// Medians and ratios of times, with 95% intervals.
#ifndef OB_ANALYSIS_STATISTICS_H
#define OB_ANALYSIS_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct ob_estimate {
    double value, low, high;
} ob_estimate;

// The median of `count` (at least one) positive samples, which it sorts.
// From 6 samples on, the interval lies between two of them, and assumes nothing about their distribution.
// With fewer no such interval reaches 95%, so it is Student's on the logarithms; one sample has no width.
ob_estimate ob_estimate_median(double *samples, size_t count);

// a / b for independent estimates. Their relative uncertainties add in quadrature, each side by itself.
ob_estimate ob_estimate_ratio(ob_estimate a, ob_estimate b);

// The value that Student's t with `freedom` degrees exceeds with this chance, which is below a half.
double ob_student_quantile(double chance, int freedom);

#endif
