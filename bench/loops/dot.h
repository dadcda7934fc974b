#define LOOP_SUMMARY "the dot product of two vectors of floats"
#define LOOP_ARRAYS(IN, OUT, INOUT) IN(float, a, n) IN(float, b, n)
#define LOOP_REDUCE OB_SUM
#define LOOP_FLOPS 2
#include <offbench/loop.h>

static inline void fill(const loop_start *d, uint64_t seed) {
    for (int64_t i = 0; i < d->n; i++) {
        d->a[i] = ob_uniform(seed, 0, i, 0, 1);
        d->b[i] = 1 - d->a[i];
    }
}

OB_INLINE double body(const loop_data *d, int64_t i) {
    return d->a[i] * d->b[i];
}
