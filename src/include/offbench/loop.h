// A workload from one loop. docs/loops.md is the manual.
//
// The user's file defines the macros below, includes this header, and then defines
//     static void fill(const loop_start *d, uint64_t seed)      the generated input
//     OB_INLINE void body(const loop_data *d, int64_t i)        one iteration; double with LOOP_REDUCE
// Both structs have n, each parameter, each array, and each array's length as NAME_length.
//
// LOOP_ARRAYS(IN, OUT, INOUT)
//     Each (type, name, length). The length is an expression in n and the parameters.
//
// The others are optional.
//
// LOOP_PARAMS(COUNT, REAL)
//     Each (name, default, help).
// LOOP_REDUCE
//     OB_SUM, OB_MIN or OB_MAX of what the body returns.
// LOOP_TOLERANCE
//     Relative, for float and double results. Without it they must be equal.
// LOOP_STRUCTS_OF
//     float or double: what results of struct type consist of, for the tolerance.
// LOOP_FLOPS
//     Of one iteration, in n and the parameters, for the share of the ceiling.
// LOOP_LARGEST
//     The largest n of the suites. The default is 2^22.
// LOOP_VALIDATE
//     A function, ob_status (const loop_data *), that vets data read from files.
// LOOP_SUMMARY
//     A line for `offbench list`.
#ifndef OFFBENCH_LOOP_H
#define OFFBENCH_LOOP_H

#include <offbench/random.h>
#include <offbench/stage/operators.h>
#include <offbench/status.h>
#include <offbench/template/loop_driver.h>

#include <math.h>

// For a length: generated data has `length` elements, and a file may have any number.
#define OB_OR_AS_READ(length) (-(int64_t)(length) - 1)

// Adds to an element of an INOUT array that other iterations add to as well, and gives its old value.
#define OB_ATOMIC_ADD(place, value) OB_ATOMIC(SUM, __typeof__(*(place)), place, value)

// Before an inner loop that adds into these variables: lets a CPU sum them in vectors, in another order.
#if defined(OB_LOOP_WIDENED)
#include <offbench/template/loop_widened.h>
#elif defined(OB_NVCC) || defined(OB_IN_GPU) || defined(OB_LOOP_REFERENCE)
#define OB_SUMS_INTO(...)
#elif defined(__clang__) // whose `omp simd` would let the iterations share their local arrays
#define OB_SUMS_INTO(...) OB_PRAGMA(clang loop vectorize(enable))
#else
#define OB_SUMS_INTO(...) OB_PRAGMA(omp simd reduction(+ : __VA_ARGS__))
#endif

// For `fill`: uniform in [low, high), from the seed, a number for the array, and the element's index.
OB_INLINE float ob_uniform(uint64_t seed, uint64_t array, int64_t i, float low, float high) {
    return low + (high - low) * ob_unit_float(ob_random_at(seed, array, (uint64_t)i).bits[0]);
}

#ifndef LOOP_PARAMS
#define LOOP_PARAMS(COUNT, REAL)
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): types and names can't be bracketed
#define OB_COUNT_MEMBER(name, initial, help) int64_t name;
#define OB_REAL_MEMBER(name, initial, help) double name;
#define OB_READ_MEMBER(type, name, length)                                                                   \
    const type *name;                                                                                        \
    int64_t name##_length;
#define OB_WRITE_MEMBER(type, name, length)                                                                  \
    type *name;                                                                                              \
    int64_t name##_length;
#define OB_LENGTH_MEMBER(type, name, length) int64_t name##_length;
// NOLINTEND(bugprone-macro-parentheses)

typedef struct loop_data {
    int64_t n;
    LOOP_PARAMS(OB_COUNT_MEMBER, OB_REAL_MEMBER)
    LOOP_ARRAYS(OB_READ_MEMBER, OB_WRITE_MEMBER, OB_WRITE_MEMBER)
} loop_data;

typedef struct loop_start {
    int64_t n;
    LOOP_PARAMS(OB_COUNT_MEMBER, OB_REAL_MEMBER)
    LOOP_ARRAYS(OB_WRITE_MEMBER, OB_LENGTH_MEMBER, OB_WRITE_MEMBER)
} loop_start;

#endif
