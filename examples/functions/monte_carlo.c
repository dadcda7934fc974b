// A Monte Carlo estimate of the integral of exp(-|x|^2) over the unit cube in DIMENSIONS dimensions, from one
// sample for each of `n` values. Each sample's numbers come from its index, so any thread may draw it.
//
//     offbench run monte_carlo.c
#include <math.h>
#include <stdint.h>

#define DIMENSIONS 6

// One step of the SplitMix64 generator, as a number from 0 to 1.
static double uniform(uint64_t *state) {
    uint64_t z = *state += 0x9E3779B97F4A7C15u;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    return ((z ^ z >> 31) >> 11) * 0x1p-53;
}

double monte_carlo(long n, double values[n]) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (long i = 0; i < n; i++) {
        uint64_t state = (uint64_t)i * DIMENSIONS * 0x9E3779B97F4A7C15u;
        double r2 = 0;
        for (int d = 0; d < DIMENSIONS; d++) {
            double x = uniform(&state);
            r2 += x * x;
        }
        values[i] = exp(-r2);
        sum += values[i];
    }
    return n > 0 ? sum / n : 0;
}
