// Generated particles, the first and the newborn alike: a function of (seed, step, index) that gives the same
// bits on the CPU and the GPU.
#ifndef DEPOSIT_SOURCE_H
#define DEPOSIT_SOURCE_H

#include "kernel.h"

#include <offbench/random.h>

// -ln(u) for u in (0, 1], to 1e-9. The C libraries of the CPU and the GPU round logarithms differently.
OB_INLINE double deposit_minus_log(double u) {
    int halvings = 0;
    for (; u < 0.7; halvings++)
        u += u;
    const double z = (u - 1) / (u + 1), zz = z * z;
    const double series = 1 + zz * (1.0 / 3 + zz * (1.0 / 5 + zz * (1.0 / 7 + zz * (1.0 / 9))));
    return halvings * 0.6931471805599453 - 2 * z * series;
}

// In (-1, 1).
OB_INLINE double deposit_signed(uint32_t bits) {
    return (bits + 0.5) * 0x1p-31 - 1;
}

// Normal round the grid's centre (Marsaglia's polar method), and drawn again if it falls outside.
OB_INLINE ob_float2 deposit_in_beam(deposit_box box, uint64_t seed, uint64_t stream, uint64_t index) {
    for (uint64_t attempt = 1;; attempt++) {
        const ob_random random = ob_random_at(seed, stream + (attempt << 48), index);
        const double u = deposit_signed(random.bits[0]), v = deposit_signed(random.bits[1]);
        const double square = u * u + v * v;
        if (square >= 1)
            continue;
        const double scale = sqrt(2 * deposit_minus_log(square) / square);
        const ob_float2 at = {(float)(0.5 * box.right + u * scale), (float)(0.5 * box.top + v * scale)};
        if (deposit_inside(box, at))
            return at;
    }
}

// The first particles are those of step 0, and a step's newborn those of its number counted from 1.
OB_INLINE deposit_particle deposit_generate(const deposit *d, int64_t step, int64_t index) {
    const deposit_box box = deposit_box_of(d);
    const uint64_t stream = 2 * (uint64_t)step;
    const ob_random random = ob_random_at(d->seed, stream, (uint64_t)index);
    deposit_particle p = {{0, 0}, {0, 0}};
    if (d->distribution == DEPOSIT_UNIFORM) {
        p.at.x = (float)(random.bits[0] * 0x1p-32 * box.right);
        p.at.y = (float)(random.bits[1] * 0x1p-32 * box.top);
    } else if (d->distribution == DEPOSIT_BEAM) {
        p.at = deposit_in_beam(box, d->seed, stream, (uint64_t)index);
    } else {
        // Thirds and sevenths have no last bit, so rounding them to any coarse width shows.
        p.at.x = floorf(box.right / 2) + 1.0F / 3;
        p.at.y = floorf(box.top / 2) + 5.0F / 7;
    }
    if (d->moving >= 1 || ob_random_at(d->seed, stream + 1, (uint64_t)index).bits[0] * 0x1p-32 < d->moving) {
        p.velocity.x = (float)(d->speed * deposit_signed(random.bits[2]));
        p.velocity.y = (float)(d->speed * deposit_signed(random.bits[3]));
    }
    return p;
}

#endif
