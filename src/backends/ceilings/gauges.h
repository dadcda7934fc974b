// The kernels that measure a GPU's ceilings, once for each GPU backend. They may return with work queued.
#ifndef OB_BACKENDS_GAUGES_H
#define OB_BACKENDS_GAUGES_H

#include <offbench/kernel.h>

#include <math.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { OB_GAUGE_BLOCK = 256, OB_GAUGE_CHAINS = 16, OB_GAUGE_ROUNDS = 4096 };

// Counts are multiples of OB_GAUGE_BLOCK.
typedef struct ob_gauges {
    void (*empty)(void);
    void (*copy)(ob_float4 *a, const ob_float4 *b, size_t count);
    void (*triad)(ob_float4 *a, const ob_float4 *b, const ob_float4 *c, size_t count);
    void (*multiply_add)(float *values, size_t count); // ob_gauge_chains on each
} ob_gauges;

extern const ob_gauges ob_omp_target_gauges, ob_cuda_gauges;

OB_INLINE ob_float4 ob_gauge_triad(ob_float4 b, ob_float4 c) {
    const ob_float4 a = {fmaf(3, c.x, b.x), fmaf(3, c.y, b.y), fmaf(3, c.z, b.z), fmaf(3, c.w, b.w)};
    return a;
}

// OB_GAUGE_CHAINS independent chains of OB_GAUGE_ROUNDS multiply-adds.
OB_INLINE float ob_gauge_chains(float start) {
    float chains[OB_GAUGE_CHAINS];
    OB_UNROLL
    for (int i = 0; i < OB_GAUGE_CHAINS; i++)
        chains[i] = start + (float)i;
    for (int round = 0; round < OB_GAUGE_ROUNDS; round += 16) {
        OB_UNROLL
        for (int i = 0; i < 16 * OB_GAUGE_CHAINS; i++)
            chains[i % OB_GAUGE_CHAINS] = fmaf(chains[i % OB_GAUGE_CHAINS], 0.75F, start);
    }
    float sum = 0;
    OB_UNROLL
    for (int i = 0; i < OB_GAUGE_CHAINS; i++)
        sum += chains[i];
    return sum / (4 * OB_GAUGE_CHAINS);
}

#ifdef __cplusplus
}
#endif
#endif
