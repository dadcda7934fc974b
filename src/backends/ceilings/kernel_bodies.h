// The ceilings' kernels, for each GPU backend's kernels file to include.
#ifndef OB_BACKENDS_CEILINGS_KERNEL_BODIES_H
#define OB_BACKENDS_CEILINGS_KERNEL_BODIES_H

#include "backends/ceilings/kernels.h"

#include <offbench/launch_gpu.h>

#include <math.h>

// With more teams than pieces, one launch makes several passes. A piece then goes to another multiprocessor
// each time, so the passes meet in the shared cache, as those of separate launches do. They may overlap,
// which changes only the values.
OB_RANGE_KERNEL(move_vectors, ob_ceiling_work, OB_CEILING_TEAM, 0)(const ob_ceiling_work *w, int64_t item) {
    const ob_ceiling_kind kind = w->kind;
    const size_t pitch = (size_t)w->pieces * OB_CEILING_PIECE,
                 piece = (unsigned)item / OB_CEILING_TEAM % w->pieces;
    ob_vector4 *a = (ob_vector4 *)w->memory + piece * OB_CEILING_PIECE + (unsigned)item % OB_CEILING_TEAM;
    const ob_vector4 *from = kind == OB_COPY_BANDWIDTH || kind == OB_TRIAD_BANDWIDTH ? a + pitch : a;
    ob_vector4 v[OB_CEILING_LOADS];
    float sum = 0;
    OB_UNROLL
    for (size_t i = 0; i < OB_CEILING_LOADS; i++)
        v[i] = from[i * OB_CEILING_TEAM];
    if (kind == OB_TRIAD_BANDWIDTH) {
        OB_UNROLL
        for (size_t i = 0; i < OB_CEILING_LOADS; i++) {
            const ob_vector4 c = from[pitch + i * OB_CEILING_TEAM];
            v[i].x -= c.x, v[i].y -= c.y, v[i].z -= c.z, v[i].w -= c.w;
        }
    }
    OB_UNROLL
    for (size_t i = 0; i < OB_CEILING_LOADS; i++) {
        sum += (v[i].x + v[i].y) + (v[i].z + v[i].w);
        v[i].x = -v[i].x, v[i].y = -v[i].y, v[i].z = -v[i].z, v[i].w = -v[i].w;
    }
    if (kind == OB_READ_BANDWIDTH && sum != INFINITY) // always, but the compiler can't know
        return;
    OB_UNROLL
    for (size_t i = 0; i < OB_CEILING_LOADS; i++)
        a[i * OB_CEILING_TEAM] = v[i];
}

// OB_CEILING_CHAINS independent chains of OB_CEILING_ROUNDS multiply-adds.
#define DEFINE_CHAINS(name, type, multiply_add)                                                              \
    OB_INLINE float name(float start) {                                                                      \
        type chains[OB_CEILING_CHAINS], sum = 0;                                                             \
        OB_UNROLL                                                                                            \
        for (int i = 0; i < OB_CEILING_CHAINS; i++)                                                          \
            chains[i] = (type)start + (type)i;                                                               \
        for (int round = 0; round < OB_CEILING_ROUNDS; round += 16) {                                        \
            OB_UNROLL                                                                                        \
            for (int i = 0; i < 16 * OB_CEILING_CHAINS; i++)                                                 \
                chains[i % OB_CEILING_CHAINS] =                                                              \
                    multiply_add(chains[i % OB_CEILING_CHAINS], (type)0.75, (type)start);                    \
        }                                                                                                    \
        OB_UNROLL                                                                                            \
        for (int i = 0; i < OB_CEILING_CHAINS; i++)                                                          \
            sum += chains[i];                                                                                \
        return (float)sum / (4 * OB_CEILING_CHAINS);                                                         \
    }

DEFINE_CHAINS(chains_float32, float, fmaf)
DEFINE_CHAINS(chains_float64, double, fma)

OB_RANGE_KERNEL(multiply_and_add, ob_ceiling_work, OB_CEILING_TEAM, 0)(const ob_ceiling_work *w,
                                                                       int64_t item) {
    float *value = (float *)w->memory + item;
    *value = w->kind == OB_FLOAT32_RATE ? chains_float32(*value) : chains_float64(*value);
}

OB_RESIDENT_KERNEL(pass_barriers, ob_ceiling_work, char, 32, 0)(const ob_ceiling_work *w, ob_team team,
                                                                char *none) {
    (void)w, (void)none;
    for (int i = 0; i < OB_CEILING_BARRIERS; i++)
        ob_teams_barrier(team);
}

static ob_status launch_work(ob_run *run, int64_t teams, ob_ceiling_work work) {
    if (work.kind == OB_BARRIER_TIME)
        return pass_barriers(run, teams, work);
    return (work.pieces ? move_vectors : multiply_and_add)(run, teams * OB_CEILING_TEAM, work);
}

#endif
