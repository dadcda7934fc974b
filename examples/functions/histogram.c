// Counts the samples in each of BINS equal parts of the range from 0 to 1, and returns how many lay outside
// it.
//
//     offbench run histogram.c --extent samples=n
#include <stddef.h>

enum { BINS = 256 };

long histogram(size_t n, const float *samples, unsigned counts[BINS]) {
    long outside = 0;
    for (int bin = 0; bin < BINS; bin++)
        counts[bin] = 0;
#pragma omp parallel for reduction(+ : counts[ : BINS], outside)
    for (size_t i = 0; i < n; i++) {
        if (!(samples[i] >= 0 && samples[i] < 1)) {
            outside++;
            continue;
        }
        counts[(int)(samples[i] * BINS)]++;
    }
    return outside;
}
