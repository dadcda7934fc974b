// Accesses to memory that other threads use at the same time, in each backend's own words. All are relaxed.
#ifndef FRONTIER_ATOMICS_H
#define FRONTIER_ATOMICS_H

#include <offbench/kernel.h>

// Clang defines the second for OpenMP target regions too.
#if defined(__CUDACC__) && defined(__CUDA_ARCH__)
#define FRONTIER_IN_CUDA
#endif

// A racing load and store, where any whole value, old or new, will do. C calls a plain one undefined, so CPU
// code uses relaxed atomics, which cost nothing. A GPU's would bypass its first cache, and it never tears an
// aligned word.
#if defined(FRONTIER_IN_CUDA) || defined(__NVPTX__)
#define FRONTIER_PEEK(place) (*(place))
#define FRONTIER_POKE(place, value) (*(place) = (value))
#else
#define FRONTIER_PEEK(place) __atomic_load_n(place, __ATOMIC_RELAXED)
#define FRONTIER_POKE(place, value) __atomic_store_n(place, value, __ATOMIC_RELAXED)
#endif

// Each but the two that lower returns the old value. frontier_publish lowers after what this team has
// written, and frontier_collect exchanges before what it will read.
#if defined(FRONTIER_IN_CUDA)

#define FRONTIER_WIDE(place) reinterpret_cast<unsigned long long *>(place)
OB_INLINE uint32_t frontier_add(uint32_t *place, uint32_t value) {
    return atomicAdd(place, value);
}
OB_INLINE uint64_t frontier_add_wide(uint64_t *place, uint64_t value) {
    return atomicAdd(FRONTIER_WIDE(place), value);
}
OB_INLINE uint32_t frontier_exchange(uint32_t *place, uint32_t value) {
    return atomicExch(place, value);
}
OB_INLINE void frontier_lower_in_team(uint32_t *place, uint32_t value) {
    atomicMin(place, value);
}
OB_INLINE void frontier_lower(uint64_t *place, uint64_t value) {
    atomicMin(FRONTIER_WIDE(place), value);
}
OB_INLINE void frontier_publish(uint64_t *place, uint64_t value) {
    __threadfence();
    frontier_lower(place, value);
}
OB_INLINE uint64_t frontier_collect(uint64_t *place, uint64_t value) {
    const uint64_t old = atomicExch(FRONTIER_WIDE(place), value);
    __threadfence();
    return old;
}

#elif defined(_OPENMP)

OB_INLINE uint32_t frontier_add(uint32_t *place, uint32_t value) {
    uint32_t old;
#pragma omp atomic capture
    {
        old = *place;
        *place += value;
    }
    return old;
}
OB_INLINE uint64_t frontier_add_wide(uint64_t *place, uint64_t value) {
    uint64_t old;
#pragma omp atomic capture
    {
        old = *place;
        *place += value;
    }
    return old;
}
OB_INLINE uint32_t frontier_exchange(uint32_t *place, uint32_t value) {
    uint32_t old;
#pragma omp atomic capture
    {
        old = *place;
        *place = value;
    }
    return old;
}
OB_INLINE void frontier_lower_in_team(uint32_t *place, uint32_t value) {
#pragma omp atomic compare
    *place = *place > value ? value : *place;
}
OB_INLINE void frontier_lower(uint64_t *place, uint64_t value) {
#pragma omp atomic compare
    *place = *place > value ? value : *place;
}
OB_INLINE void frontier_publish(uint64_t *place, uint64_t value) {
#pragma omp flush
    frontier_lower(place, value);
}
OB_INLINE uint64_t frontier_collect(uint64_t *place, uint64_t value) {
    uint64_t old;
#pragma omp atomic capture
    {
        old = *place;
        *place = value;
    }
#pragma omp flush
    return old;
}

#else

OB_INLINE uint32_t frontier_add(uint32_t *place, uint32_t value) {
    return __atomic_fetch_add(place, value, __ATOMIC_RELAXED);
}
OB_INLINE uint64_t frontier_add_wide(uint64_t *place, uint64_t value) {
    return __atomic_fetch_add(place, value, __ATOMIC_RELAXED);
}
OB_INLINE uint32_t frontier_exchange(uint32_t *place, uint32_t value) {
    return __atomic_exchange_n(place, value, __ATOMIC_RELAXED);
}
// On a CPU a team is one thread.
OB_INLINE void frontier_lower_in_team(uint32_t *place, uint32_t value) {
    *place = value < *place ? value : *place;
}
// It writes even a value that is lower already, or whoever collects that might not see this thread's keys.
OB_INLINE void frontier_publish(uint64_t *place, uint64_t value) {
    uint64_t old = FRONTIER_PEEK(place);
    while (!__atomic_compare_exchange_n(place, &old, value < old ? value : old, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED)) {
    }
}
OB_INLINE void frontier_lower(uint64_t *place, uint64_t value) {
    frontier_publish(place, value);
}
OB_INLINE uint64_t frontier_collect(uint64_t *place, uint64_t value) {
    return __atomic_exchange_n(place, value, __ATOMIC_ACQUIRE);
}

#endif
#endif
