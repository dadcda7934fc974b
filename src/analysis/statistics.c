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

// The chance that |t| stays below sqrt(freedom) tan(angle), which is a finite series in the angle's cosine.
static double student_within(double angle, int freedom) {
    const double cosine = cos(angle);
    double term = freedom % 2 ? cosine : 1, sum = 0;
    for (int power = freedom % 2; power < freedom - 1; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return freedom % 2 ? M_2_PI * (angle + sin(angle) * sum) : sin(angle) * sum;
}

double ob_student_quantile(double chance, int freedom) {
    double low = 0, high = M_PI_2;
    for (int halving = 0; halving < 50; halving++) {
        const double middle = (low + high) / 2;
        *(student_within(middle, freedom) < 1 - 2 * chance ? &low : &high) = middle;
    }
    return sqrt(freedom) * tan(low);
}

static double student_factor(const double *samples, size_t count) {
    const double n = (double)count;
    double mean = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        mean += log(samples[i]) / n;
    for (size_t i = 0; i < count; i++)
        squares += pow(log(samples[i]) - mean, 2);
    // A median of three or more varies up to sqrt(pi / 2) times as much as their mean.
    return count < 2 ? 1
                     : exp(ob_student_quantile(0.025, (int)count - 1) *
                           sqrt(squares / (n - 1) / n * (count > 2 ? M_PI_2 : 1)));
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
