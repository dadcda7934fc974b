// Fits times to a sum of terms with positive coefficients, by least squares on the logarithms.
#ifndef OB_STATS_POSITIVE_FIT_H
#define OB_STATS_POSITIVE_FIT_H

#include <stddef.h>

enum { OB_FIT_TERMS = 4 };

typedef struct ob_fit_sample {
    double amounts[OB_FIT_TERMS];
    double known_s; // a part of the time that has no coefficient
    double time_s, weight;
} ob_fit_sample;

double ob_fitted_time_s(const ob_fit_sample *sample, const double coefficients[OB_FIT_TERMS]);

// The coefficients come in as a guess. One of a term that no sample has stays as it is.
void ob_fit_positive(const ob_fit_sample *samples, size_t count, double coefficients[OB_FIT_TERMS]);

#endif
