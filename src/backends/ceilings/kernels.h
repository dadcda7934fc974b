// The kernels that measure a GPU's ceilings. Each GPU backend launches these bodies in its own way, on
// `teams` teams of OB_CEILING_TEAM threads, and may return with the work queued.
#ifndef OB_BACKENDS_CEILINGS_KERNELS_H
#define OB_BACKENDS_CEILINGS_KERNELS_H

#include "backends/backends.h"
#include "host/ceiling.h"

#include <offbench/kernel.h>

#include <math.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    OB_CEILING_TEAM = 256,
    OB_CEILING_LOADS = 4,                                  // that a thread has in flight from each array
    OB_CEILING_PIECE = OB_CEILING_TEAM * OB_CEILING_LOADS, // vectors that a team takes from each array
    OB_CEILING_CHAINS = 16,
    OB_CEILING_ROUNDS = 2048,
};

typedef struct ob_ceiling_kernels {
    void (*empty)(void);
    void (*move)(ob_ceiling_kind kind, void *memory, unsigned pieces, unsigned teams); // ob_ceiling_move
    void (*float32)(float *values, unsigned teams);                                    // ob_ceiling_float32
    void (*float64)(float *values, unsigned teams);
} ob_ceiling_kernels;

extern const ob_ceiling_kernels OB_KERNELS_OBJECTS;

// NULL for a CPU backend.
const ob_ceiling_kernels *ob_kernels_of(const ob_backend_entry *entry);

// `memory` holds the kind's arrays one after the other, of `pieces` pieces each. With more teams than pieces,
// one launch makes several passes; a piece then goes to another multiprocessor each time, so the passes meet
// in the shared cache, as those of separate launches do. They may overlap, which changes only the values.
OB_INLINE void ob_ceiling_move(ob_ceiling_kind kind, void *memory, unsigned pieces, unsigned team,
                               unsigned thread) {
    const size_t pitch = (size_t)pieces * OB_CEILING_PIECE;
    ob_vector4 *a = (ob_vector4 *)memory + (size_t)(team % pieces) * OB_CEILING_PIECE + thread;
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
#define OB_DEFINE_CHAINS(name, type, multiply_add)                                                           \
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

OB_DEFINE_CHAINS(ob_ceiling_float32, float, fmaf)
OB_DEFINE_CHAINS(ob_ceiling_float64, double, fma)

#ifdef __cplusplus
}
#endif
#endif
