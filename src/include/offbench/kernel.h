// For per-element maths that one header gives to the CPU, to OpenMP target regions and to CUDA alike.
#ifndef OFFBENCH_KERNEL_H
#define OFFBENCH_KERNEL_H

#include <offbench/compiler.h>

OB_INLINE int64_t ob_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}
OB_INLINE int64_t ob_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}
OB_INLINE int64_t ob_clamp(int64_t value, int64_t low, int64_t high) {
    return ob_min(ob_max(value, low), high);
}

// How many pieces of `size` cover `count`.
OB_INLINE int64_t ob_pieces(int64_t count, int64_t size) {
    return (count + size - 1) / size;
}

#endif
