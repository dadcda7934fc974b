// For per-element maths that one header gives to the CPU, to OpenMP target regions and to CUDA alike.
#ifndef OFFBENCH_KERNEL_H
#define OFFBENCH_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A function that is inlined into whichever kernel calls it, and so takes on that caller's target.
#ifdef __CUDACC__
#define OB_INLINE static __host__ __device__ __forceinline__
#else
#define OB_INLINE static inline __attribute__((always_inline))
#endif

// Unrolls the next loop whole, which keeps the small arrays that it indexes in registers.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define OB_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define OB_UNROLL
#else
#define OB_UNROLL _Pragma("GCC unroll 32")
#endif

// For a target region's thread_limit: launches teams of `threads`, with so few registers a thread that a
// multiprocessor holds `room` threads. OpenMP has no clause for registers, but a kernel that is compiled for
// one team that large leaves the room. Both must be constants, and `room` is at most 1024.
#ifdef __NVPTX__
#define OB_TEAMS_OF(threads, room) (room)
#else
#define OB_TEAMS_OF(threads, room) (threads)
#endif

// Floats that move in one 8-byte or 16-byte access.
typedef struct __attribute__((aligned(8))) ob_float2 {
    float x, y;
} ob_float2;
typedef struct __attribute__((aligned(16))) ob_float4 {
    float x, y, z, w;
} ob_float4;

// The same as types to load and store through. Clang splits a struct's load into its members', and may then
// merge those with the loads of an unaligned branch beside it; a vector type stays whole. nvcc has none, and
// needs a kernel for each such branch.
#if defined(__clang__) && !defined(__CUDACC__)
typedef float ob_vector2 __attribute__((ext_vector_type(2)));
typedef float ob_vector4 __attribute__((ext_vector_type(4)));
#else
typedef ob_float2 ob_vector2;
typedef ob_float4 ob_vector4;
#endif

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
