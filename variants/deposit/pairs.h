// Two particles' positions or velocities in one 16-byte access, for the GPU variants.
#ifndef DEPOSIT_PAIRS_H
#define DEPOSIT_PAIRS_H

#include <offbench/kernel.h>

typedef ob_vector4 deposit_pair;

OB_INLINE ob_float2 deposit_half(deposit_pair pair, int which) {
    const ob_float2 half = {which ? pair.z : pair.x, which ? pair.w : pair.y};
    return half;
}

OB_INLINE deposit_pair deposit_pair_sum(deposit_pair a, deposit_pair b) {
    const deposit_pair sum = {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
    return sum;
}

#endif
