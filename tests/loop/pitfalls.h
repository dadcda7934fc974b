// Loops that a careless check would pass, one for each value of `pitfall`. A fault that is planted under
// `planted` is in every variant, but not in the reference.
#include <stdint.h>

typedef struct padded {
    double weight;
    char mark;
} padded;

typedef struct neighbour {
    int64_t count;
    const float *to;
} neighbour;

#define LOOP_ARRAYS(IN, OUT, INOUT)                                                                          \
    IN(float, charge, n)                                                                                     \
    IN(neighbour, next, n)                                                                                   \
    INOUT(float, level, n)                                                                                   \
    OUT(float, field, n)                                                                                     \
    OUT(int16_t, sign, n)                                                                                    \
    OUT(padded, note, pitfall >= 20 ? n : 0)
#define LOOP_PARAMS(COUNT, REAL) COUNT(pitfall, 0, "which one") COUNT(planted, 0, "whether the variants err")
#define LOOP_REDUCE OB_SUM
#define LOOP_TOLERANCE 2e-3
#define LOOP_LARGEST 4096
#include <offbench/loop.h>

enum {
    SOUND,
    SKIPS,
    ADDS,
    PEEKS,
    ZEROS,
    IDLE,
    EXPLODES,
    FLIPS,
    CANCELS,
    MARKERS,
    POINTS,
    PADDED = 20,
    SKIPS_MEMBER,
};

static inline void fill(const loop_start *d, uint64_t seed) {
    for (int64_t i = 0; i < d->n; i++) {
        d->charge[i] = d->pitfall == ZEROS || d->pitfall == IDLE ? 0 : ob_uniform(seed, 0, i, -3, 3);
        d->level[i] = d->pitfall == ZEROS ? 0 : ob_uniform(seed, 1, i, 2, 3);
        d->next[i].count = i;
        d->next[i].to = d->pitfall == POINTS && i > 0 ? &d->charge[i - 1] : NULL;
    }
}

OB_INLINE double body(const loop_data *d, int64_t i) {
#ifdef OB_LOOP_REFERENCE
    const bool errs = false;
#else
    const bool errs = d->planted;
#endif
    const float charge = d->charge[i], before = d->pitfall == PEEKS || d->pitfall == ADDS ? d->field[i] : 0;
    d->field[i] = d->pitfall == ADDS ? before + charge : charge;
    if (d->pitfall == MARKERS)
        d->field[i] = i % 5 ? 1e30F : errs ? 2 * charge : charge;
    if (d->pitfall != SKIPS || i != d->n - 1)
        d->sign[i] = charge > 0;
    if (d->pitfall == EXPLODES && i > 0) // the first is a boundary, and stays finite
        d->level[i] *= d->level[i];
    if (d->pitfall == FLIPS && !errs)
        d->level[i] = -d->level[i];
    if (d->pitfall >= PADDED)
        d->note[i].weight = charge;
    if (d->pitfall == PADDED || (d->pitfall == SKIPS_MEMBER && i != 2))
        d->note[i].mark = 'a';
    return d->pitfall == PEEKS ? before : d->pitfall == CANCELS && errs ? 0 : charge;
}
