// Atomic operations, as CUDA, OpenMP and the C compilers each spell them. All are relaxed.
#ifndef TASKS_ATOMICS_H
#define TASKS_ATOMICS_H

#include <offbench/kernel.h>

#if defined(__CUDACC__) && defined(__CUDA_ARCH__)

OB_INLINE uint32_t tasks_load(const uint32_t *word) {
    return *(const volatile uint32_t *)word;
}
OB_INLINE void tasks_store(uint32_t *word, uint32_t value) {
    *(volatile uint32_t *)word = value;
}
OB_INLINE uint32_t tasks_fetch_add(uint32_t *word, uint32_t value) {
    return atomicAdd(word, value);
}
OB_INLINE uint32_t tasks_exchange(uint32_t *word, uint32_t value) {
    return atomicExch(word, value);
}
OB_INLINE uint64_t tasks_fetch_or(uint64_t *word, uint64_t bits) {
    return atomicOr((unsigned long long *)word, bits);
}
OB_INLINE void tasks_fence(void) {
    __threadfence();
}

#elif defined(_OPENMP)

OB_INLINE uint32_t tasks_load(const uint32_t *word) {
    uint32_t value;
#pragma omp atomic read
    value = *word;
    return value;
}
OB_INLINE void tasks_store(uint32_t *word, uint32_t value) {
#pragma omp atomic write
    *word = value;
}
OB_INLINE uint32_t tasks_fetch_add(uint32_t *word, uint32_t value) {
    uint32_t old;
#pragma omp atomic capture
    {
        old = *word;
        *word += value;
    }
    return old;
}
OB_INLINE uint32_t tasks_exchange(uint32_t *word, uint32_t value) {
    uint32_t old;
#pragma omp atomic capture
    {
        old = *word;
        *word = value;
    }
    return old;
}
OB_INLINE uint64_t tasks_fetch_or(uint64_t *word, uint64_t bits) {
    uint64_t old;
#pragma omp atomic capture
    {
        old = *word;
        *word |= bits;
    }
    return old;
}
OB_INLINE void tasks_fence(void) {
#pragma omp flush
}

#else

OB_INLINE uint32_t tasks_load(const uint32_t *word) {
    return __atomic_load_n(word, __ATOMIC_RELAXED);
}
OB_INLINE void tasks_store(uint32_t *word, uint32_t value) {
    __atomic_store_n(word, value, __ATOMIC_RELAXED);
}
OB_INLINE uint32_t tasks_fetch_add(uint32_t *word, uint32_t value) {
    return __atomic_fetch_add(word, value, __ATOMIC_RELAXED);
}
OB_INLINE uint32_t tasks_exchange(uint32_t *word, uint32_t value) {
    return __atomic_exchange_n(word, value, __ATOMIC_RELAXED);
}
OB_INLINE uint64_t tasks_fetch_or(uint64_t *word, uint64_t bits) {
    return __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
}
OB_INLINE void tasks_fence(void) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

#endif

#endif
