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

// On a CPU a team is one thread.
OB_INLINE void frontier_lower_in_team(uint32_t *place, uint32_t value) {
#if defined(OB_IN_CUDA)
    atomicMin(place, value);
#else
#ifdef _OPENMP
#pragma omp atomic compare
#endif
    *place = *place > value ? value : *place;
#endif
}

// The CPU writes even a value that is lower already, or whoever collects that might not see this thread's
// keys.
OB_INLINE void frontier_lower(uint64_t *place, uint64_t value) {
#if defined(OB_IN_CUDA)
    atomicMin(reinterpret_cast<unsigned long long *>(place), value);
#elif defined(_OPENMP)
#pragma omp atomic compare
    *place = *place > value ? value : *place;
#else
    uint64_t old = FRONTIER_PEEK(place);
    while (!__atomic_compare_exchange_n(place, &old, value < old ? value : old, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED)) {
    }
#endif
}

// Lowers after what this team has written.
OB_INLINE void frontier_publish(uint64_t *place, uint64_t value) {
#if defined(OB_IN_CUDA) || defined(_OPENMP)
    ob_atomic_fence();
#endif
    frontier_lower(place, value);
}

// Exchanges before what it will read.
OB_INLINE uint64_t frontier_collect(uint64_t *place, uint64_t value) {
#if defined(OB_IN_CUDA) || defined(_OPENMP)
    const uint64_t old = ob_atomic_exchange64(place, value);
    ob_atomic_fence();
    return old;
#else
    return __atomic_exchange_n(place, value, __ATOMIC_ACQUIRE);
#endif
}

#endif
