#include "stats/positive_fit.h"

#include <math.h>

enum { SWEEPS = 500 };

double ob_fitted_time_s(const ob_fit_sample *sample, const double coefficients[OB_FIT_TERMS]) {
    double time_s = sample->known_s;
    for (int term = 0; term < OB_FIT_TERMS; term++)
        time_s += coefficients[term] * sample->amounts[term];
    return time_s;
}

// Each coefficient in turn is multiplied by the geometric mean of the samples' errors, weighted by its term's
// share of their times. That keeps it positive, and stands still just where the gradient is zero.
void ob_fit_positive(const ob_fit_sample *samples, size_t count, double coefficients[OB_FIT_TERMS]) {
    for (int turn = 0; turn < SWEEPS * OB_FIT_TERMS; turn++) {
        const int term = turn % OB_FIT_TERMS;
        double weights = 0, errors = 0;
        for (const ob_fit_sample *s = samples; s < samples + count; s++) {
            const double fitted_s = ob_fitted_time_s(s, coefficients);
            const double weight = s->weight * coefficients[term] * s->amounts[term] / fitted_s;
            weights += weight;
            errors += weight * log(s->time_s / fitted_s);
        }
        if (weights > 0)
            coefficients[term] *= exp(errors / weights);
    }
}
