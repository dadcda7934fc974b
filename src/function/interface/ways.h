// What the ways of src/translate/ways/ways.h use in translated code.
#ifndef OB_FUNCTION_WAYS_H
#define OB_FUNCTION_WAYS_H

#include <offbench/kernel.h>
#include <offbench/launch/team.h>
#include <offbench/stage/operators.h>

// Before a loop.
#ifdef OB_IN_PTX
#define OB_IN_FOURS OB_PRAGMA(unroll 4)
#else
#define OB_IN_FOURS
#endif

// A variable that a warp reduces. The first thread's part starts from its value, and all end with the result.
// NOLINTBEGIN(bugprone-macro-parentheses): types can't be bracketed
#define OB_START_PART(operator, place, lane)                                                                 \
    (void)((place) = (lane) ? OB_##operator##_IDENTITY(__typeof__(place)) : (place))
#define OB_COMBINE_PARTS(operator, place, lane) OB_WARP_REDUCE(place, OB_##operator##_OF_PARTS)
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
