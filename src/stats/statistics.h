// Medians and ratios of times, with 95% intervals. Noise and errors are standard deviations of natural
// logarithms, so 0.1 is about 10%.
#ifndef OB_STATS_STATISTICS_H
#define OB_STATS_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

// Rounds beyond these are ignored.
enum { OB_MAX_ROUNDS = 64 };

typedef struct ob_estimate {
    double value, low, high;
} ob_estimate;

static inline ob_estimate ob_scaled(ob_estimate e, double factor) {
    return (ob_estimate){factor * e.value, factor * e.low, factor * e.high};
}

// The value below which `share` of the values lie; 0.5 gives the median. It sorts them. `count` is at
// least 1.
double ob_quantile(double *values, size_t count, double share);

// The value that Student's t with `freedom` degrees exceeds with this chance, which is below a half.
double ob_student_quantile(double chance, int freedom);

// The noise of one round, from the absolute changes between rounds of many cases. It sorts them. A few
// disturbed rounds don't inflate it, and with few changes or none it is near 0.1.
double ob_usual_noise(double *changes, size_t count);

typedef struct ob_median {
    double value, error;
    int freedom; // degrees, of the error
} ob_median;

// Of a case's rounds, at least one. A few rounds say little about their own noise, so that is pooled with the
// `usual` noise of similar cases: a moderated t-statistic.
ob_median ob_median_of_rounds(const double *times, size_t count, double usual);

// Between a standard error and a 95% interval. The second is approximate.
ob_estimate ob_interval_of(ob_median median);
double ob_error_of(ob_estimate estimate);

// a / b for independent estimates. Their relative uncertainties add in quadrature, each side by itself.
ob_estimate ob_estimate_ratio(ob_estimate a, ob_estimate b);

#endif
