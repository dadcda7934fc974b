// What differs between the compilers: nvcc, Clang for an NVIDIA GPU, and Clang or GCC for a CPU.
// Other headers test the macros defined here, and never a compiler's own.
#ifndef OFFBENCH_COMPILER_H
#define OFFBENCH_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A source file is compiled once for the host and once for each device. These tell the passes apart:
//   OB_NVCC     any pass of nvcc
//   OB_IN_CUDA  nvcc's pass for the GPU
//   OB_IN_PTX   either compiler's pass for an NVIDIA GPU
//   OB_IN_GPU   the pass for any GPU, as opposed to the host and the host offload device
#ifdef __CUDACC__
#define OB_NVCC
#endif
#if defined(__CUDACC__) && defined(__CUDA_ARCH__) // Clang defines the second for OpenMP target regions too
#define OB_IN_CUDA
#endif
#if defined(OB_IN_CUDA) || defined(__NVPTX__)
#define OB_IN_PTX
#endif
#if defined(OB_IN_PTX) || defined(__AMDGCN__)
#define OB_IN_GPU
#endif

// A function that is inlined into whichever kernel calls it, and so takes on that caller's target.
#ifdef OB_NVCC
#define OB_INLINE static __host__ __device__ __forceinline__
#else
#define OB_INLINE static inline __attribute__((always_inline, unused))
#endif

// Builds a leaf function for AVX-512, AVX2 with FMA, and any x86-64, and picks one when the program starts.
// It doesn't reach into an `omp parallel` body, so put it on the function that the body calls.
#if defined(__x86_64__) && !defined(OB_NO_CLONES)
#define OB_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define OB_VECTORISED
#endif

// A pragma within a macro.
#define OB_PRAGMA(words) _Pragma(#words)

// Unrolls the next loop whole, which keeps the small arrays that it indexes in registers.
#if defined(OB_IN_CUDA) || defined(__clang__)
#define OB_UNROLL _Pragma("unroll")
#elif defined(OB_NVCC)
#define OB_UNROLL
#else
#define OB_UNROLL _Pragma("GCC unroll 32")
#endif

// The same on a GPU alone, and so many times.
#ifdef OB_IN_PTX
#define OB_UNROLL_ON_GPU OB_UNROLL
#define OB_UNROLL_ON_GPU_BY(times) OB_PRAGMA(unroll times)
#else
#define OB_UNROLL_ON_GPU
#define OB_UNROLL_ON_GPU_BY(times)
#endif

// Clang links a GPU's sqrtf to an approximation, where every other backend rounds it correctly.
#if defined(OB_IN_PTX) && !defined(OB_NVCC)
#include <math.h>
#define sqrtf(x) __nvvm_sqrt_rn_f(x)
#endif

// For a target region's thread_limit: launches teams of `threads`, with so few registers a thread that a
// multiprocessor holds `room` threads. OpenMP has no clause for registers, but a kernel that is compiled for
// one team that large leaves the room. Both must be constants, and `room` is at most 1024.
#ifdef OB_IN_PTX
#define OB_TEAMS_OF(threads, room) (room)
#else
#define OB_TEAMS_OF(threads, room) (threads)
#endif

// For a kernel's `teams_each`: a bound that Clang needs, where nvcc does best without one.
#ifdef OB_NVCC
#define OB_UNDER_CLANG(teams_each) 0
#else
#define OB_UNDER_CLANG(teams_each) (teams_each)
#endif

// Floats that move in one 8-byte or 16-byte access.
typedef struct __attribute__((aligned(8))) ob_float2 {
    float x, y;
} ob_float2;
typedef struct __attribute__((aligned(16))) ob_float4 {
    float x, y, z, w;
} ob_float4;

// The same as types to load and store through, and four words likewise. Clang splits a struct's load into its
// members', and may then merge those with the loads of an unaligned branch beside it; a vector type stays
// whole. nvcc has none, and needs a kernel for each such branch.
#if defined(__clang__) && !defined(OB_NVCC)
typedef float ob_vector2 __attribute__((ext_vector_type(2)));
typedef float ob_vector4 __attribute__((ext_vector_type(4)));
typedef uint32_t ob_words4 __attribute__((ext_vector_type(4)));
#else
typedef ob_float2 ob_vector2;
typedef ob_float4 ob_vector4;
typedef struct __attribute__((aligned(16))) ob_words4 {
    uint32_t x, y, z, w;
} ob_words4;
#endif

// One 16-byte store to global memory. nvcc may merge a plain one with unaligned stores beside it, and so
// split it.
OB_INLINE void ob_store4(float *place, ob_float4 values) {
#ifdef OB_IN_CUDA
    __stwb((float4 *)place, float4{values.x, values.y, values.z, values.w});
#else
    const ob_vector4 whole = {values.x, values.y, values.z, values.w};
    *(ob_vector4 *)place = whole;
#endif
}

// The same value, which Clang then takes for a new one in each turn of a loop. It would otherwise work out
// before the loop all that follows from it, and keep that in registers throughout.
OB_INLINE int ob_afresh(int value) {
#if defined(OB_IN_PTX) && !defined(OB_IN_CUDA)
    __asm__ volatile("" : "+r"(value));
#endif
    return value;
}

// The place of the lowest bit that is set; one must be.
OB_INLINE int ob_lowest_bit(uint32_t bits) {
#ifdef OB_IN_CUDA
    return __ffs((int)bits) - 1;
#else
    return __builtin_ctz(bits);
#endif
}

OB_INLINE uint32_t ob_count_bits(uint32_t bits) {
#ifdef OB_IN_CUDA
    return (uint32_t)__popc(bits);
#else
    return (uint32_t)__builtin_popcount(bits);
#endif
}

// |a - b| + sum, for `a` and `b` below 2^31. A GPU has one instruction for it, which neither compiler finds.
OB_INLINE uint32_t ob_add_difference(uint32_t a, uint32_t b, uint32_t sum) {
#if defined(OB_IN_CUDA)
    return __usad(a, b, sum);
#elif defined(OB_IN_PTX)
    return (uint32_t)__nvvm_sad_i((int)a, (int)b, (int)sum);
#elif defined(OB_NVCC)
    return (a > b ? a - b : b - a) + sum;
#else
    return (uint32_t)__builtin_abs((int)a - (int)b) + sum;
#endif
}

// The threads of a team that run in step, and can read each other's registers.
#ifdef OB_IN_PTX
enum { OB_WARP = 32 };
#else
enum { OB_WARP = 1 };
#endif

// Waits for the warp. Each of its threads then sees what the others wrote before.
OB_INLINE void ob_warp_barrier(void) {
#if defined(OB_IN_CUDA)
    __syncwarp();
#elif defined(OB_IN_PTX)
    __nvvm_bar_warp_sync(UINT32_MAX);
#endif
}

// How many threads of this warp have `flag` set. The whole warp calls it.
OB_INLINE uint32_t ob_warp_count(bool flag) {
#if defined(OB_IN_CUDA)
    return ob_count_bits(__ballot_sync(UINT32_MAX, flag));
#elif defined(OB_IN_PTX)
    return ob_count_bits(__nvvm_vote_ballot_sync(UINT32_MAX, flag));
#else
    return flag;
#endif
}

// The `word` of the thread of this warp whose lane differs by the bits of `apart`. The whole warp calls it.
OB_INLINE uint32_t ob_warp_exchange(uint32_t word, int apart) {
#if defined(OB_IN_CUDA)
    return __shfl_xor_sync(UINT32_MAX, word, apart);
#elif defined(OB_IN_PTX)
    return (uint32_t)__nvvm_shfl_sync_bfly_i32(UINT32_MAX, (int)word, apart, OB_WARP - 1);
#else
    (void)apart;
    return word;
#endif
}

#endif
