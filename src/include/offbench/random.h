// Random numbers keyed by item (Philox), so that no schedule can change them. For the CPU and the GPU alike.
#ifndef OFFBENCH_RANDOM_H
#define OFFBENCH_RANDOM_H

#include <offbench/kernel.h>

// The 32-bit generator needs neither, and their intrinsics don't compile for a GPU.
#define R123_USE_SSE 0
#define R123_USE_MULHILO64_MULHI_INTRIN 0
#include <Random123/philox.h>

typedef struct ob_random {
    uint32_t bits[4];
} ob_random;

// 128 bits that depend on the three keys alone. `stream` tells apart the uses of one seed.
OB_INLINE ob_random ob_random_at(uint64_t seed, uint64_t stream, uint64_t item) {
    const philox4x32_key_t key = {{(uint32_t)seed, (uint32_t)(seed >> 32)}};
    const philox4x32_ctr_t counter = {
        {(uint32_t)item, (uint32_t)(item >> 32), (uint32_t)stream, (uint32_t)(stream >> 32)}};
    const philox4x32_ctr_t drawn = philox4x32_R(10, counter, key);
    const ob_random random = {{drawn.v[0], drawn.v[1], drawn.v[2], drawn.v[3]}};
    return random;
}

// Uniform in [0, 1).
OB_INLINE float ob_unit_float(uint32_t bits) {
    return (float)(bits >> 8) * 0x1p-24F;
}

#endif
