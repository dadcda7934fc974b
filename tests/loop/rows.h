// The sum of each row. A variant drops the last `dropped` terms of each.
#define LOOP_ARRAYS(IN, OUT, INOUT) IN(float, cell, n *width) OUT(float, sum, n)
#define LOOP_PARAMS(COUNT, REAL) COUNT(width, 1, "cells in a row") COUNT(dropped, 0, "a planted fault")
#define LOOP_TOLERANCE 2e-4
#define LOOP_LARGEST 1024
#include <offbench/loop.h>

static inline void fill(const loop_start *d, uint64_t seed) {
    (void)seed;
    float values[d->n ? 1 : 2]; // the host may have arrays of variable length
    values[0] = 0.7F;
    for (int64_t i = 0; i < d->cell_length; i++)
        d->cell[i] = values[0];
}

OB_INLINE void body(const loop_data *d, int64_t i) {
#ifdef OB_LOOP_REFERENCE
    const int64_t width = d->width;
#else
    const int64_t width = d->width - d->dropped;
#endif
    float sum = 0;
    int terms = 0;
    OB_SUMS_INTO(sum, terms)
    for (int64_t k = 0; k < width; k++) {
        sum += d->cell[i * d->width + k];
        terms++;
    }
    d->sum[i] = terms == width ? sum : NAN;
}
