// Keyed random numbers, cheap enough to draw for each edge that priority has to settle.
#ifndef TASKS_DRAW_H
#define TASKS_DRAW_H

#include <offbench/kernel.h>

// SplitMix64's output function.
OB_INLINE uint64_t tasks_mix(uint64_t bits) {
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

// 64 bits that depend on the three keys alone, and differ between the nodes of one round.
OB_INLINE uint64_t tasks_draw(uint64_t seed, uint32_t round, uint32_t node) {
    return tasks_mix(seed * UINT64_C(0x9E3779B97F4A7C15) + ((uint64_t)round << 32 | node));
}

// From 0 to count - 1.
OB_INLINE uint32_t tasks_scale(uint64_t bits, uint32_t count) {
    return (uint32_t)((bits >> 32) * count >> 32);
}

#endif
