// A result that depends on the backend, by more than its tolerance: in the array, or else in the minimum
// alone.
#define LOOP_ARRAYS(IN, OUT, INOUT) IN(int16_t, level, n) OUT(float, half, n) OUT(int32_t, twice, n)
#define LOOP_PARAMS(COUNT, REAL) COUNT(in_array, 1, "where the difference shows")
#define LOOP_REDUCE OB_MIN
#define LOOP_TOLERANCE 1e-5
#define LOOP_LARGEST 4096
#include <offbench/loop.h>

static inline void fill(const loop_start *d, uint64_t seed) {
    for (int64_t i = 0; i < d->n; i++)
        d->level[i] = (int16_t)ob_uniform(seed, 0, i, 900, 1000);
}

OB_INLINE double body(const loop_data *d, int64_t i) {
#if defined(_OPENMP) || defined(__CUDACC__)
    const float factor = 0.5001F;
#else
    const float factor = 0.5F;
#endif
    d->half[i] = (d->in_array ? factor : 0.5F) * d->level[i];
    d->twice[i] = 2 * d->level[i];
    return factor * d->level[i];
}
