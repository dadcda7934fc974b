#include "stats/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The usual noise counts as much as this many rounds of the case's own.
enum { USUAL_WEIGHT = 5 };

// What is assumed before a run has shown its noise, and how many pairs of rounds that is worth.
static const double assumed_noise = 0.1, assumed_weight = 4;

static int ascending(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double ob_quantile(double *values, size_t count, double share) {
    qsort(values, count, sizeof *values, ascending);
    const double place = share * (double)(count - 1), part = place - floor(place);
    const double below = values[(size_t)place];
    return part > 0 ? (1 - part) * below + part * values[(size_t)place + 1] : below;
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

// Three in four normal values lie within 1.15 standard deviations, and a change has two rounds' noise.
double ob_usual_noise(double *changes, size_t count) {
    const double seen = count ? ob_quantile(changes, count, 0.75) / (1.15 * M_SQRT2) : 0, n = (double)count;
    return sqrt((assumed_weight * assumed_noise * assumed_noise + n * seen * seen) / (assumed_weight + n));
}

// A disturbed round counts as no further from the median than three standard deviations, since it moves the
// median no more than that would.
static double sum_of_squares(const double *times, size_t count, double median, double usual) {
    double distances[OB_MAX_ROUNDS], sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        distances[i] = fabs(log(times[i] / median));
    const double limit = 3 * fmax(usual, 1.48 * ob_quantile(distances, count, 0.5));
    for (size_t i = 0; i < count; i++) {
        const double deviation = fmin(fmax(log(times[i] / median), -limit), limit);
        sum += deviation;
        squares += deviation * deviation;
    }
    return fmax(squares - sum * sum / (double)count, 0);
}

ob_median ob_median_of_rounds(const double *times, size_t count, double usual) {
    double sorted[OB_MAX_ROUNDS];
    count = count < OB_MAX_ROUNDS ? count : OB_MAX_ROUNDS;
    memcpy(sorted, times, count * sizeof *times);
    const double median = ob_quantile(sorted, count, 0.5);
    const int freedom = USUAL_WEIGHT + (int)count - 1;
    const double variance =
        (USUAL_WEIGHT * usual * usual + sum_of_squares(sorted, count, median, usual)) / freedom;
    // The median of three or more varies about a fifth more than their mean.
    return (ob_median){median, sqrt(variance / (double)count) * (count > 2 ? 1.2 : 1), freedom};
}

ob_estimate ob_interval_of(ob_median median) {
    static double
        quantiles[USUAL_WEIGHT + OB_MAX_ROUNDS]; // by the degrees of freedom; each takes a bisection
    double *quantile = &quantiles[median.freedom];
    if (*quantile == 0)
        *quantile = ob_student_quantile(0.025, median.freedom);
    const double factor = exp(*quantile * median.error);
    return (ob_estimate){median.value, median.value / factor, median.value * factor};
}

// 2.3 is Student's factor for the usual numbers of rounds.
double ob_error_of(ob_estimate estimate) {
    return log(estimate.high / estimate.low) / (2 * 2.3);
}

ob_estimate ob_estimate_ratio(ob_estimate a, ob_estimate b) {
    const double ratio = a.value / b.value;
    return (ob_estimate){
        ratio,
        ratio / exp(hypot(log(a.value / a.low), log(b.high / b.value))),
        ratio * exp(hypot(log(a.high / a.value), log(b.value / b.low))),
    };
}
