// What a CPU's blocks of iterations use in translated code. An array here has an element for each lane.
#ifndef OB_FUNCTION_LANES_H
#define OB_FUNCTION_LANES_H

#include <offbench/kernel.h>
#include <offbench/stage/operators.h>

#include <math.h>
#include <string.h>

// NOLINTBEGIN(bugprone-macro-parentheses): names and types can't be bracketed

// Before a loop. Unrolling a block's lanes would leave them scalar.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#define OB_IN_VECTORS(lanes, vectors)                                                                        \
    OB_PRAGMA(clang loop vectorize_width(lanes) interleave_count(vectors) unroll(disable))
#define OB_SUMS_IN_VECTORS OB_PRAGMA(clang loop vectorize(enable))
#define OB_IN_TURN OB_PRAGMA(unroll 8)
#else
#define OB_IN_VECTORS(lanes, vectors)
#define OB_SUMS_IN_VECTORS
#define OB_IN_TURN
#endif

// The same where the last vector may be partly empty. Only AVX-512 masks any operation at no cost.
#if defined(__clang__) && defined(__AVX512F__)
#define OB_IN_MASKED_VECTORS(lanes) OB_IN_VECTORS(lanes, 1) OB_PRAGMA(clang loop vectorize_predicate(enable))
#else
#define OB_IN_MASKED_VECTORS(lanes) OB_IN_VECTORS(lanes, 1)
#endif

#define OB_ALIGNED __attribute__((aligned(64)))

// Of a multiple of 16 lanes.
#define OB_ANY_LANE(mask) ob_any_lane(mask, sizeof(mask) / sizeof *(mask))
OB_INLINE bool ob_any_lane(const int *mask, int lanes) {
#ifdef __clang__
    typedef int __attribute__((vector_size(64), may_alias)) ob_flags;
    ob_flags any = {0};
    for (int lane = 0; lane < lanes; lane += 16)
        any |= *(const ob_flags *)&mask[lane];
    return __builtin_reduce_or(any);
#else
    int any = 0;
    for (int lane = 0; lane < lanes; lane++)
        any |= mask[lane];
    return any;
#endif
}

// Starts to load the row that comes so many after this one, which needn't exist.
OB_INLINE void ob_fetch_later_row(const void *row, int64_t bytes, int64_t rows) {
    for (int64_t done = 0; done < bytes; done += 64)
        __builtin_prefetch((const void *)((uintptr_t)row + (uintptr_t)(rows * bytes + done)));
}

#define OB_CLEAR_PANEL(panel) memset(panel, 0, sizeof(panel))

// Into how many groups the rows of blocks are cut, each of which packs its own panels: enough to give every
// thread a few, with 8 to 64 rows each.
#define OB_GROUPS_OF_ROWS(rows, columns)                                                                     \
    ob_clamp(ob_pieces(4 * OB_THREADS, ob_max(columns, 1)), ob_pieces(rows, 64), ob_pieces(rows, 8))

// Combines the first `count` lanes with the total, by halves.
#define OB_FOLD_LANES(operator, total, lanes, count)                                                         \
    do {                                                                                                     \
        OB_UNROLL                                                                                            \
        for (int ob_half = (int)(sizeof(lanes) / sizeof *(lanes)) / 2; ob_half > 0; ob_half /= 2)            \
            for (int ob_lane = 0; ob_lane < ob_half && ob_lane + ob_half < (count); ob_lane++)               \
                lanes[ob_lane] =                                                                             \
                    OB_##operator##_OF(__typeof__(total), lanes[ob_lane], lanes[ob_lane + ob_half]);         \
        total = OB_##operator##_OF(__typeof__(total), total, lanes[0]);                                      \
    } while (0)

// The widest vectors of this CPU, and the names that glibc's vector maths library has for them.
#if defined(__AVX512F__)
#define OB_VECTOR_BYTES 64
#define OB_VECTOR_NAME(is_float) OB_VECTOR_NAME_##is_float("_ZGVeN16", "_ZGVeN8")
#elif defined(__AVX2__)
#define OB_VECTOR_BYTES 32
#define OB_VECTOR_NAME(is_float) OB_VECTOR_NAME_##is_float("_ZGVdN8", "_ZGVdN4")
#else
#define OB_VECTOR_BYTES 16
#define OB_VECTOR_NAME(is_float) OB_VECTOR_NAME_##is_float("_ZGVbN4", "_ZGVbN2")
#endif
#define OB_VECTOR_NAME_float(floats, doubles) floats
#define OB_VECTOR_NAME_double(floats, doubles) doubles

// Replaces each of `count` values by a function of it, or of it and one of `others`. glibc has all such
// functions for vectors from version 2.35 on. Those that don't fill a vector go one by one.
#if defined(__x86_64__) && defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 235
#define OB_CALL_IN_VECTORS(name, type, letters, parameters, arguments, values, count)                        \
    typedef type __attribute__((vector_size(OB_VECTOR_BYTES), may_alias)) ob_vector;                         \
    extern ob_vector ob_vector_##name parameters __asm__(OB_VECTOR_NAME(type) letters #name);                \
    for (; ob_lane + (int)(sizeof(ob_vector) / sizeof(type)) <= (count);                                     \
         ob_lane += sizeof(ob_vector) / sizeof(type))                                                        \
        *(ob_vector *)&values[ob_lane] = ob_vector_##name arguments;
#else
#define OB_CALL_IN_VECTORS(name, type, letters, parameters, arguments, values, count)
#endif
#define OB_CALL_IN_LANES(name, type, values, count)                                                          \
    do {                                                                                                     \
        int ob_lane = 0;                                                                                     \
        OB_CALL_IN_VECTORS(name, type, "v_", (ob_vector), (*(ob_vector *)&values[ob_lane]), values, count)   \
        for (; ob_lane < (count); ob_lane++)                                                                 \
            values[ob_lane] = name(values[ob_lane]);                                                         \
    } while (0)
#define OB_CALL_IN_LANES_2(name, type, values, others, count)                                                \
    do {                                                                                                     \
        int ob_lane = 0;                                                                                     \
        OB_CALL_IN_VECTORS(name, type, "vv_", (ob_vector, ob_vector),                                        \
                           (*(ob_vector *)&values[ob_lane], *(ob_vector *)&others[ob_lane]), values, count)  \
        for (; ob_lane < (count); ob_lane++)                                                                 \
            values[ob_lane] = name(values[ob_lane], others[ob_lane]);                                        \
    } while (0)

// The same for 1 / sqrtf(x). One step of Newton's method doubles the estimate's 14 bits, but fails for 0 and
// infinity, where that is right already.
OB_INLINE void ob_reciprocal_roots(float *values, int count) {
#if defined(__clang__) && defined(__AVX512F__)
    typedef float __attribute__((vector_size(64), may_alias)) ob_floats;
    for (int lane = 0; lane < count; lane += 16) {
        const ob_floats x = *(ob_floats *)&values[lane],
                        rough = __builtin_ia32_rsqrt14ps512_mask(x, x, 0xFFFF);
        const ob_floats lack = __builtin_elementwise_fma(-(x * rough), rough, (ob_floats){0} + 1);
        *(ob_floats *)&values[lane] =
            __builtin_ia32_selectps_512(__builtin_ia32_cmpps512_mask(lack, lack, 7 /* ordered */, 0xFFFF, 4),
                                        __builtin_elementwise_fma(0.5F * rough, lack, rough), rough);
    }
#else
    for (int lane = 0; lane < count; lane++)
        values[lane] = 1 / sqrtf(values[lane]);
#endif
}

// Stores whole cache lines past the cache, which saves reading them first. Other threads see them after a
// fence.
#define OB_STREAM_LANES(to, values, count) ob_stream_lanes(to, values, (size_t)(count) * sizeof *(values))
OB_INLINE void ob_stream_lanes(void *to, const void *from, size_t bytes) {
    size_t done = 0;
#if defined(__clang__) && defined(__x86_64__)
    typedef char __attribute__((vector_size(64), may_alias)) ob_line;
    done = -(uintptr_t)to % sizeof(ob_line) < bytes ? -(uintptr_t)to % sizeof(ob_line) : bytes;
    if (done)
        memcpy(to, from, done);
    for (ob_line line; done + sizeof line <= bytes; done += sizeof line) {
        memcpy(&line, (const char *)from + done, sizeof line);
        __builtin_nontemporal_store(line, (ob_line *)((char *)to + done));
    }
#endif
    if (done < bytes)
        memcpy((char *)to + done, (const char *)from + done, bytes - done);
}
OB_INLINE void ob_fence_stores(void) {
#if defined(__clang__) && defined(__x86_64__)
    __builtin_ia32_sfence();
#endif
}

// NOLINTEND(bugprone-macro-parentheses)

#endif
