// A planted race: each iteration reads what the one before it writes.
#define LOOP_ARRAYS(IN, OUT, INOUT) INOUT(uint32_t, running, n + 1)
#include <offbench/loop.h>

static inline void fill(const loop_start *d, uint64_t seed) {
    for (int64_t i = 0; i <= d->n; i++)
        d->running[i] = ob_random_at(seed, 0, (uint64_t)i).bits[0];
}

OB_INLINE void body(const loop_data *d, int64_t i) {
    d->running[i + 1] += d->running[i];
}
