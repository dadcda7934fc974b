// The four kernels of the STREAM benchmark, one after another: copy, scale, add and triad. Each can also be
// measured by itself. With this scalar the values neither grow nor shrink from one call to the next.
//
//     offbench run stream.c
//     offbench run stream.c:triad
#include <stddef.h>

typedef double real;

static const real scalar = 0.41421356237309505;

#define FOR_EACH(i, n) _Pragma("omp parallel for") for (size_t i = 0; i < (n); i++)

void copy(size_t n, const real a[n], real c[n]) {
    FOR_EACH(i, n) c[i] = a[i];
}

void scale(size_t n, const real c[n], real b[n]) {
    FOR_EACH(i, n) b[i] = scalar * c[i];
}

void add(size_t n, const real a[n], const real b[n], real c[n]) {
    FOR_EACH(i, n) c[i] = a[i] + b[i];
}

void triad(size_t n, const real b[n], const real c[n], real a[n]) {
    FOR_EACH(i, n) a[i] = b[i] + scalar * c[i];
}

void stream(size_t n, real a[n], real b[n], real c[n]) {
    copy(n, a, c);
    scale(n, c, b);
    add(n, a, b, c);
    triad(n, b, c, a);
}
