// Atomic operations, as CUDA, OpenMP and the C compilers each spell them. They are relaxed unless their
// names say otherwise, and those that change a word return its old value.
#ifndef OFFBENCH_ATOMIC_H
#define OFFBENCH_ATOMIC_H

#include <offbench/kernel.h>

OB_INLINE uint32_t ob_atomic_load(const uint32_t *word) {
#if defined(OB_IN_CUDA)
    return *(const volatile uint32_t *)word;
#elif defined(_OPENMP)
    uint32_t value;
#pragma omp atomic read
    value = *word;
    return value;
#else
    return __atomic_load_n(word, __ATOMIC_RELAXED);
#endif
}

OB_INLINE void ob_atomic_store(uint32_t *word, uint32_t value) {
#if defined(OB_IN_CUDA)
    *(volatile uint32_t *)word = value;
#elif defined(_OPENMP)
    (void)value; // GCC doesn't count the use below
#pragma omp atomic write
    *word = value;
#else
    __atomic_store_n(word, value, __ATOMIC_RELAXED);
#endif
}

// The body of a function of `word` and `value`, whose type CUDA calls `cuda_type`.
// NOLINTBEGIN(bugprone-macro-parentheses): operators and types can't be bracketed
#if defined(OB_IN_CUDA)
#define OB_ATOMIC_UPDATE(operator, cuda, cuda_type, builtin) return cuda((cuda_type *)word, value)
#elif defined(_OPENMP)
#define OB_ATOMIC_UPDATE(operator, cuda, cuda_type, builtin)                                                 \
    __typeof__(value) old;                                                                                   \
    _Pragma("omp atomic capture") {                                                                          \
        old = *word;                                                                                         \
        *word operator value;                                                                                \
    }                                                                                                        \
    return old
#else
#define OB_ATOMIC_UPDATE(operator, cuda, cuda_type, builtin) return builtin(word, value, __ATOMIC_RELAXED)
#endif
// NOLINTEND(bugprone-macro-parentheses)

OB_INLINE uint32_t ob_atomic_add(uint32_t *word, uint32_t value) {
    OB_ATOMIC_UPDATE(+=, atomicAdd, unsigned, __atomic_fetch_add);
}
OB_INLINE uint64_t ob_atomic_add64(uint64_t *word, uint64_t value) {
    OB_ATOMIC_UPDATE(+=, atomicAdd, unsigned long long, __atomic_fetch_add);
}
OB_INLINE uint64_t ob_atomic_or64(uint64_t *word, uint64_t value) {
    OB_ATOMIC_UPDATE(|=, atomicOr, unsigned long long, __atomic_fetch_or);
}
OB_INLINE uint32_t ob_atomic_exchange(uint32_t *word, uint32_t value) {
    OB_ATOMIC_UPDATE(=, atomicExch, unsigned, __atomic_exchange_n);
}
OB_INLINE uint64_t ob_atomic_exchange64(uint64_t *word, uint64_t value) {
    OB_ATOMIC_UPDATE(=, atomicExch, unsigned long long, __atomic_exchange_n);
}

// ob_atomic_add64 for a word outside team memory whose old value isn't wanted. A GPU has a cheaper
// instruction for that, which Clang never finds, and nvcc not in a resident kernel.
OB_INLINE void ob_atomic_accumulate64(uint64_t *word, uint64_t value) {
#if defined(OB_IN_CUDA)
    __asm__ volatile("red.global.add.u64 [%0], %1;" : : "l"(__cvta_generic_to_global(word)), "l"(value));
#elif defined(OB_IN_PTX)
    __asm__ volatile("{ .reg .u64 place; cvta.to.global.u64 place, %0; red.global.add.u64 [place], %1; }"
                     :
                     : "l"(word), "l"(value));
#else
    ob_atomic_add64(word, value);
#endif
}

// Only for CUDA and OpenMP code.
#if defined(OB_NVCC) || defined(_OPENMP)
OB_INLINE void ob_atomic_add_float(float *sum, float value) {
#if defined(OB_IN_CUDA)
    atomicAdd(sum, value);
#elif defined(OB_NVCC)
    (void)sum, (void)value; // nvcc's pass for the host, which runs no kernel
#else
#pragma omp atomic
    *sum += value;
#endif
}
#endif

// Stores `wanted` if the word is `expected`.
OB_INLINE uint32_t ob_atomic_swap_if(uint32_t *word, uint32_t expected, uint32_t wanted) {
#if defined(OB_IN_CUDA)
    return atomicCAS(word, expected, wanted);
#elif defined(_OPENMP) && _OPENMP >= 202011
    uint32_t old;
#pragma omp atomic compare capture
    {
        old = *word;
        if (*word == expected) {
            *word = wanted;
        }
    }
    return old;
#else
    __atomic_compare_exchange_n(word, &expected, wanted, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return expected;
#endif
}

// Orders this thread's accesses before it against those after it, for all threads of the device.
OB_INLINE void ob_atomic_fence(void) {
#if defined(OB_IN_CUDA)
    __threadfence();
#elif defined(_OPENMP)
#pragma omp flush
#else
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
#endif
}

// A thread whose acquiring load sees a releasing addition also sees what was written before that. From sm_70
// on, a GPU does these more cheaply than a fence, but Clang 19 can't ask for them.
OB_INLINE uint32_t ob_atomic_add_release(uint32_t *word, uint32_t value) {
#if defined(OB_IN_PTX) && __CUDA_ARCH__ >= 700
    uint32_t old;
    __asm__ volatile("atom.add.release.gpu.u32 %0, [%1], %2;" : "=r"(old) : "l"(word), "r"(value) : "memory");
    return old;
#else
    ob_atomic_fence();
    return ob_atomic_add(word, value);
#endif
}

// The same without the old value, for which a GPU's thread would wait.
OB_INLINE void ob_atomic_signal(uint32_t *word, uint32_t value) {
#if defined(OB_IN_PTX) && __CUDA_ARCH__ >= 700
    __asm__ volatile("red.add.release.gpu.u32 [%0], %1;" : : "l"(word), "r"(value) : "memory");
#else
    (void)ob_atomic_add_release(word, value);
#endif
}

OB_INLINE uint32_t ob_atomic_load_acquire(const uint32_t *word) {
    uint32_t value;
#if defined(OB_IN_PTX) && __CUDA_ARCH__ >= 700
    __asm__ volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
#else
    value = ob_atomic_load(word);
    ob_atomic_fence();
#endif
    return value;
}

#endif
