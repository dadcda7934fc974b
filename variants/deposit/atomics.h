// Relaxed atomic additions, in the words of whichever backend includes this. Results are old values.
#ifndef DEPOSIT_ATOMICS_H
#define DEPOSIT_ATOMICS_H

#include <offbench/kernel.h>

// Clang defines __CUDA_ARCH__ in OpenMP target code too.
#if defined(__CUDACC__) && defined(__CUDA_ARCH__)
#define DEPOSIT_IN_CUDA
#endif

OB_INLINE uint32_t deposit_atomic_add32(uint32_t *sum, uint32_t value) {
#ifdef DEPOSIT_IN_CUDA
    return atomicAdd(sum, value);
#elif defined(_OPENMP)
    uint32_t old;
#pragma omp atomic capture
    {
        old = *sum;
        *sum += value;
    }
    return old;
#else
    return __atomic_fetch_add(sum, value, __ATOMIC_RELAXED);
#endif
}

OB_INLINE void deposit_atomic_add64(uint64_t *sum, uint64_t value) {
#ifdef DEPOSIT_IN_CUDA
    atomicAdd((unsigned long long *)sum, value);
#elif defined(_OPENMP)
#pragma omp atomic
    *sum += value;
#else
    __atomic_fetch_add(sum, value, __ATOMIC_RELAXED);
#endif
}

// Stores `wanted` if the word is `expected`.
OB_INLINE uint32_t deposit_compare_and_swap(uint32_t *word, uint32_t expected, uint32_t wanted) {
#ifdef DEPOSIT_IN_CUDA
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

#endif
