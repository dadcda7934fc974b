// The gravitational acceleration of each body by all the others: n² work on n data.
// Real bodies: --input bodies.csv, with columns x, y, z and mass.
typedef struct vector {
    float x, y, z;
} vector;

#define LOOP_SUMMARY "the force on each of n bodies from all the others"
#define LOOP_ARRAYS(IN, OUT, INOUT)                                                                          \
    IN(float, x, n)                                                                                          \
    IN(float, y, n)                                                                                          \
    IN(float, z, n)                                                                                          \
    IN(float, mass, n)                                                                                       \
    OUT(vector, pull, n)
#define LOOP_PARAMS(COUNT, REAL) REAL(softening, 0.01, "keeps close pairs finite")
#define LOOP_STRUCTS_OF float
#define LOOP_TOLERANCE 1e-3
#define LOOP_FLOPS (20 * n)
#define LOOP_LARGEST 16384

#include <offbench/loop.h>

static inline void fill(const loop_start *d, uint64_t seed) {
    for (int64_t i = 0; i < d->n; i++) {
        d->x[i] = ob_uniform(seed, 0, i, -1, 1);
        d->y[i] = ob_uniform(seed, 1, i, -1, 1);
        d->z[i] = ob_uniform(seed, 2, i, -1, 1);
        d->mass[i] = ob_uniform(seed, 3, i, 0.5F, 2);
    }
}

OB_INLINE void body(const loop_data *d, int64_t i) {
    const float x = d->x[i], y = d->y[i], z = d->z[i], soft = (float)(d->softening * d->softening);
    float ax = 0, ay = 0, az = 0;
    OB_SUMS_INTO(ax, ay, az)
    for (int64_t j = 0; j < d->n; j++) {
        const float dx = d->x[j] - x, dy = d->y[j] - y, dz = d->z[j] - z;
        const float square = fmaf(dx, dx, fmaf(dy, dy, fmaf(dz, dz, soft)));
        const float scale = d->mass[j] / (square * sqrtf(square));
        ax += scale * dx;
        ay += scale * dy;
        az += scale * dz;
    }
    const vector pull = {ax, ay, az};
    d->pull[i] = pull;
}
