#define LOOP_SUMMARY "a = b + scale * c, which only memory can bind"
#define LOOP_ARRAYS(IN, OUT, INOUT) IN(float, b, n) IN(float, c, n) OUT(float, a, n)
#define LOOP_PARAMS(COUNT, REAL) REAL(scale, 3, "of c")
#define LOOP_FLOPS 2
#include <offbench/loop.h>

static inline void fill(const loop_start *d, uint64_t seed) {
    for (int64_t i = 0; i < d->n; i++) {
        d->b[i] = ob_uniform(seed, 0, i, 0, 1);
        d->c[i] = 1 - d->b[i];
    }
}

OB_INLINE void body(const loop_data *d, int64_t i) {
    d->a[i] = d->b[i] + (float)d->scale * d->c[i];
}
