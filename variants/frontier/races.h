// Keys, marks and offers that other threads use at the same time.
#ifndef FRONTIER_RACES_H
#define FRONTIER_RACES_H

#include <offbench/atomic.h>

// A racing load and store, where any whole value, old or new, will do. C calls a plain one undefined, so CPU
// code uses relaxed atomics, which cost nothing. A GPU's would bypass its first cache, and it never tears an
// aligned word.
#ifdef OB_IN_PTX
#define FRONTIER_PEEK(place) (*(place))
#define FRONTIER_POKE(place, value) (*(place) = (value))
#else
#define FRONTIER_PEEK(place) __atomic_load_n(place, __ATOMIC_RELAXED)
#define FRONTIER_POKE(place, value) __atomic_store_n(place, value, __ATOMIC_RELAXED)
#endif

// For GPU code.
OB_INLINE void frontier_lower(uint32_t *place, uint32_t value) {
#if defined(OB_IN_CUDA)
    atomicMin(place, value);
#else
#ifdef _OPENMP
#pragma omp atomic compare
#endif
    *place = *place > value ? value : *place;
#endif
}

// A word that other teams are changing, as it is now.
OB_INLINE uint64_t frontier_watch(const uint64_t *place) {
#ifdef OB_IN_PTX
    return *(const volatile uint64_t *)place;
#else
    return __atomic_load_n(place, __ATOMIC_RELAXED);
#endif
}

// Lowers after what this team has written, and returns the old value. It writes even a value that is lower
// already, or whoever collects that might not see those writes. From sm_70 on, a GPU does this and the next
// more cheaply than with a fence.
OB_INLINE uint64_t frontier_publish(uint64_t *place, uint64_t value) {
    uint64_t old;
#if defined(OB_IN_PTX) && __CUDA_ARCH__ >= 700
    __asm__ volatile("atom.min.release.gpu.u64 %0, [%1], %2;"
                     : "=l"(old)
                     : "l"(place), "l"(value)
                     : "memory");
#elif defined(OB_IN_CUDA)
    ob_atomic_fence();
    old = atomicMin(reinterpret_cast<unsigned long long *>(place), value);
#else
#ifdef OB_IN_GPU
    ob_atomic_fence();
#endif
    old = frontier_watch(place);
    while (!__atomic_compare_exchange_n(place, &old, value < old ? value : old, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED)) {
    }
#endif
    return old;
}

// Exchanges before what it will read.
OB_INLINE uint64_t frontier_collect(uint64_t *place, uint64_t value) {
#if defined(OB_IN_PTX) && __CUDA_ARCH__ >= 700
    uint64_t old;
    __asm__ volatile("atom.exch.acquire.gpu.b64 %0, [%1], %2;"
                     : "=l"(old)
                     : "l"(place), "l"(value)
                     : "memory");
    return old;
#elif defined(OB_IN_GPU)
    const uint64_t old = ob_atomic_exchange64(place, value);
    ob_atomic_fence();
    return old;
#else
    return __atomic_exchange_n(place, value, __ATOMIC_ACQUIRE);
#endif
}

#endif
