// What the ways of src/translate/ways/ways.h use in translated code.
#ifndef OB_FUNCTION_WAYS_H
#define OB_FUNCTION_WAYS_H

#include <offbench/kernel.h>
#include <offbench/launch/fetch.h>
#include <offbench/launch/team.h>
#include <offbench/stage/operators.h>

#include <math.h>

// 1 / sqrtf(x), to within two units in the last place.
OB_INLINE float ob_reciprocal_root(float x) {
#if defined(OB_IN_CUDA)
    return rsqrtf(x);
#elif defined(OB_IN_PTX)
    return __nvvm_rsqrt_approx_f(x);
#else
    return 1 / sqrtf(x);
#endif
}

// One factor at a time, since the power alone could leave the range of floats.
OB_INLINE float ob_times_power(float value, float base, int exponent) {
    for (int i = 0; i < exponent; i++)
        value *= base;
    return value;
}

// A crew is the threads that work together on some iterations: a warp, or OB_CREW neighbours in a team. On a
// device that isn't a GPU each thread works alone, and only if it has work of its own.
enum { OB_CREW = 256 };
#define OB_TOGETHER(threads) (OB_WARP > 1 ? (threads) : 1)
#define OB_TAKES_PART(has_work) (OB_WARP > 1 || (has_work))

// NOLINTBEGIN(bugprone-macro-parentheses): types and names can't be bracketed
// Declares an array that a team's threads share; for a thread that works alone, its own.
#if defined(OB_IN_CUDA)
#define OB_SHARED_ARRAY(type, name, count) __shared__ __attribute__((aligned(16))) type name[count]
#elif defined(OB_IN_PTX)
#define OB_SHARED_ARRAY(type, name, count)                                                                   \
    static __attribute__((address_space(3))) type name[count]                                                \
        __attribute__((loader_uninitialized, aligned(16)))
#else
#define OB_SHARED_ARRAY(type, name, count) type name[count]
#endif

// This thread's number in its team.
OB_INLINE uint32_t ob_own_number(void) {
#if defined(OB_IN_CUDA)
    return threadIdx.x;
#elif defined(OB_IN_PTX)
    return (uint32_t)__nvvm_read_ptx_sreg_tid_x();
#else
    return 0;
#endif
}

// Waits for a crew of so many threads. Each has a barrier of its own, whose number must be a constant, or a
// team would claim all sixteen.
OB_INLINE void ob_crew_barrier(int threads) {
    if (threads < OB_CREW)
        ob_warp_barrier();
#ifdef OB_IN_PTX
    else if (ob_own_number() < OB_CREW)
        __asm__ volatile("barrier.sync 1, 256;" : : : "memory");
    else if (ob_own_number() < 2 * OB_CREW)
        __asm__ volatile("barrier.sync 2, 256;" : : : "memory");
    else if (ob_own_number() < 3 * OB_CREW)
        __asm__ volatile("barrier.sync 3, 256;" : : : "memory");
    else
        __asm__ volatile("barrier.sync 4, 256;" : : : "memory");
#endif
}

// Keeps the loads before this together. The assembler would save registers by waiting for each in turn, but
// moves none past a barrier, even one for just the threads that are here.
OB_INLINE void ob_end_of_loads(void) {
#if defined(OB_IN_PTX) && __CUDA_ARCH__ >= 700
    __asm__ volatile("{ .reg .b32 lanes; activemask.b32 lanes; bar.warp.sync lanes; }" : : : "memory");
#endif
}

// Eight words for each warp of the team.
OB_INLINE uint64_t *ob_warps_words(void) {
#ifdef OB_IN_PTX
    OB_SHARED_ARRAY(uint64_t, words, 32 * 8);
    return (uint64_t *)words;
#else
    return NULL;
#endif
}

// A variable that a crew reduces, for `abreast` iterations at once, up to eight, among which its neighbouring
// threads take turns. The first thread's part starts from its value, and all end with the result.
#define OB_START_PART(operator, place, lane)                                                                 \
    (void)((place) = (lane) ? OB_##operator##_IDENTITY(__typeof__(place)) : (place))
#define OB_COMBINE_PARTS(operator, place, threads, abreast)                                                  \
    do {                                                                                                     \
        OB_SPACED_REDUCE(place, OB_##operator##_OF_PARTS, abreast);                                          \
        if (OB_TOGETHER(threads) < OB_CREW)                                                                  \
            break;                                                                                           \
        __typeof__(place) *ob_parts =                                                                        \
            (__typeof__(place) *)(ob_warps_words() + ob_own_number() / OB_CREW * 64) +                       \
            ob_own_number() % (abreast);                                                                     \
        if (ob_own_number() % 32 < (abreast))                                                                \
            ob_parts[ob_own_number() % OB_CREW / 32 * (abreast)] = place;                                    \
        ob_crew_barrier(threads);                                                                            \
        (place) = ob_parts[0];                                                                               \
        OB_UNROLL                                                                                            \
        for (int ob_warp = 1; ob_warp < OB_CREW / 32; ob_warp++)                                             \
            (place) = OB_##operator##_OF_PARTS(place, ob_parts[ob_warp * (abreast)]);                        \
        ob_crew_barrier(threads);                                                                            \
    } while (0)

#define OB_SUM_OF_PARTS(a, b) OB_SUM_OF(__typeof__(a), a, b)
#define OB_PRODUCT_OF_PARTS(a, b) OB_PRODUCT_OF(__typeof__(a), a, b)
#define OB_MIN_OF_PARTS(a, b) OB_MIN_OF(__typeof__(a), a, b)
#define OB_MAX_OF_PARTS(a, b) OB_MAX_OF(__typeof__(a), a, b)
#define OB_AND_OF_PARTS(a, b) OB_AND_OF(__typeof__(a), a, b)
#define OB_OR_OF_PARTS(a, b) OB_OR_OF(__typeof__(a), a, b)
#define OB_XOR_OF_PARTS(a, b) OB_XOR_OF(__typeof__(a), a, b)
#define OB_ALL_OF_PARTS(a, b) OB_ALL_OF(__typeof__(a), a, b)
#define OB_ANY_OF_PARTS(a, b) OB_ANY_OF(__typeof__(a), a, b)
// NOLINTEND(bugprone-macro-parentheses)

// A thread's column and row in a crew of 16 × 16. The four threads of each quad have two of each, which
// halves the time that a warp's loads from the team's memory take.
OB_INLINE int ob_crew_column(int64_t number) {
    return (int)((number & 1) | (number >> 1 & 6) | (number >> 2 & 8));
}
OB_INLINE int ob_crew_row(int64_t number) {
    return (int)((number >> 1 & 1) | (number >> 3 & 2) | (number >> 4 & 12));
}

// A thread's columns lie 16 apart. In a panel they lie in fours, so that one load fetches those.
OB_INLINE int ob_panel_column(int column) {
    return (column & ~63) + column % 16 * 4 + column / 16 % 4;
}

// The places that a loop touches through one expression, all in bytes.
typedef struct ob_trail {
    int64_t first, step, bytes;
} ob_trail;

OB_INLINE ob_trail ob_trail_of(const void *first, const void *second, size_t bytes) {
    const ob_trail trail = {(int64_t)(intptr_t)first, (int64_t)((intptr_t)second - (intptr_t)first),
                            (int64_t)bytes};
    return trail;
}

OB_INLINE bool ob_ends_before(ob_trail a, ob_trail b, int64_t count) {
    return a.first + ob_max(a.step * (count - 1), 0) + a.bytes <= b.first + ob_min(b.step * (count - 1), 0);
}

// Whether no two of `count` iterations touch one byte: the trails lie apart, coincide, or interleave.
OB_INLINE bool ob_never_meet(ob_trail a, ob_trail b, int64_t count) {
    const int64_t step = ob_max(a.step, -a.step);
    if (ob_ends_before(a, b, count) || ob_ends_before(b, a, count))
        return true;
    if (a.step != b.step || step < ob_max(a.bytes, b.bytes))
        return false;
    if (a.first == b.first)
        return true;
    const int64_t offset = ((b.first - a.first) % step + step) % step;
    return offset >= a.bytes && offset + b.bytes <= step;
}

// From two places' addresses in the first two iterations.
#define OB_NEVER_MEET(a0, a1, b0, b1, count)                                                                 \
    ob_never_meet(ob_trail_of(a0, a1, sizeof *(a0)), ob_trail_of(b0, b1, sizeof *(b0)), count)

#endif
