// Plain C that nvcc, a GPU or a vectoriser might take for something else. There is no tolerance.
#define LOOP_ARRAYS(IN, OUT, INOUT)                                                                          \
    IN(uint64_t, key, n)                                                                                     \
    IN(bool, open, n)                                                                                        \
    IN(double, cost, n)                                                                                      \
    INOUT(int32_t, votes, 2)                                                                                 \
    OUT(uint64_t, after, n)                                                                                  \
    OUT(bool, shut, n)                                                                                       \
    OUT(float, score, n)
#define LOOP_REDUCE OB_MIN
#define LOOP_LARGEST 4096
#include <offbench/loop.h>

#include <stdlib.h>

static const float thirds[3] = {1.0F / 3, 2.0F / 3, 1};

// What only the host runs may be any C.
static inline void fill(const loop_start *d, uint64_t seed) {
    static const long double scale = 1.0L / 3;
    for (int64_t i = 0; i < d->n; i++) {
        d->key[i] = UINT64_MAX - ob_random_at(seed, 0, (uint64_t)i).bits[0];
        d->open[i] = ldiv(i, 3).rem == 0;
        d->cost[i] = (double)(scale * ob_uniform(seed, 1, i, 1, 2));
    }
}

static float score_of(float x, uint64_t key) {
    static const int signs[2] = {1, -1};
    const float choices[4] = {x, 3 * x, 5 * x, 7 * x};
#ifdef CALLS_THE_HOST
    x += (float)rand();
#endif
    return (float)(fmax(choices[key % 4], 0.5) * sqrt(x) * thirds[key % 3] * fmin(signs[key % 2], x));
}

OB_INLINE double body(const loop_data *d, int64_t i) {
    d->after[i] = d->key[i] + 1;
    d->shut[i] = !d->open[i];
    d->score[i] = score_of((float)d->cost[i], d->key[i]);
    OB_ATOMIC_ADD(&d->votes[d->open[i]], 1);
    return d->cost[i];
}
