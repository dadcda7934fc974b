// Your loop. This one damps a signal by its neighbours and a wave, and finds the largest change.
// It is compiled as C for the CPU and OpenMP offload, and as CUDA: keep to what both languages share.

// 1. The data: (type, name, length). The body reads IN, writes OUT, and does both to INOUT.
#define LOOP_ARRAYS(IN, OUT, INOUT)                                                                          \
    IN(float, signal, n)                                                                                     \
    OUT(float, damped, n)

// Parameters, for --set and --sweep: (name, default, help). `n` is there already.
#define LOOP_PARAMS(COUNT, REAL)                                                                             \
    COUNT(reach, 2, "neighbours on each side")                                                               \
    REAL(decay, 0.5, "how fast their weight falls off")

// The body returns a double, and these are reduced: OB_SUM, OB_MIN or OB_MAX. Without this line it is void.
#define LOOP_REDUCE OB_MAX

// Each backend has its own sinf and expf. Without this line, results must be the same bits.
#define LOOP_TOLERANCE 1e-5

// Roughly, for one iteration, so that a verdict can tell whether arithmetic binds.
#define LOOP_FLOPS (40 * reach + 50)

#include <offbench/loop.h>

// 2. The input, unless --input gives it.
static inline void fill(const loop_start *d, uint64_t seed) {
    for (int64_t i = 0; i < d->n; i++)
        d->signal[i] = ob_uniform(seed, 0, i, 1, 2);
}

// 3. One iteration. Iterations run at once and in any order, so none may use what another writes.
OB_INLINE double body(const loop_data *d, int64_t i) {
    float sum = 0;
    for (int64_t j = ob_max(i - d->reach, 0); j <= ob_min(i + d->reach, d->n - 1); j++)
        sum += expf(-(float)d->decay * fabsf((float)(j - i))) * d->signal[j];
    d->damped[i] = sum * sinf(d->signal[i]);
    return fabsf(d->damped[i] - d->signal[i]);
}
