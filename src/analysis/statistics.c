#include "analysis/statistics.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

// How many samples to leave out at each end: the most for which the chance that no more than that many fall
// below the true median stays within 2.5%.
static size_t trimmed(size_t count) {
    const double n = (double)count;
    double log_term = -n * M_LN2, tail = exp(log_term);
    for (size_t k = 0;; k++) {
        log_term += log((n - (double)k) / ((double)k + 1));
        tail += exp(log_term);
        if (tail > 0.025)
            return k;
    }
}

static double student_factor(const double *samples, size_t count) {
    static const double t95[] = {0, 0, 12.706, 4.303, 3.182, 2.776};
    const double n = (double)count;
    double mean = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        mean += log(samples[i]) / n;
    for (size_t i = 0; i < count; i++)
        squares += pow(log(samples[i]) - mean, 2);
    // A median of three or more varies up to sqrt(pi / 2) times as much as their mean.
    return count < 2 ? 1 : exp(t95[count] * sqrt(squares / (n - 1) / n * (count > 2 ? M_PI_2 : 1)));
}

ob_estimate ob_estimate_median(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, ascending);
    const double median = (samples[(count - 1) / 2] + samples[count / 2]) / 2;
    if (count < 6) {
        const double factor = student_factor(samples, count);
        return (ob_estimate){median, median / factor, median * factor};
    }
    const size_t k = trimmed(count);
    return (ob_estimate){median, samples[k], samples[count - 1 - k]};
}

ob_estimate ob_estimate_ratio(ob_estimate a, ob_estimate b) {
    const double ratio = a.value / b.value;
    return (ob_estimate){
        ratio,
        ratio / exp(hypot(log(a.value / a.low), log(b.high / b.value))),
        ratio * exp(hypot(log(a.high / a.value), log(b.value / b.low))),
    };
}
