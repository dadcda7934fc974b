// What all the files generated for a loop share. Included after the user's file.
#ifndef OFFBENCH_TEMPLATE_LOOP_COMMON_H
#define OFFBENCH_TEMPLATE_LOOP_COMMON_H

#include <offbench/variant.h>

typedef struct loop_problem {
    ob_loop_problem core;
    LOOP_PARAMS(OB_COUNT_MEMBER, OB_REAL_MEMBER)
} loop_problem;

// NOLINTBEGIN(bugprone-macro-parentheses): types and names can't be bracketed
#define OB_ARRAY_NUMBER(type, name, length) LOOP_ARRAY_##name,
#define OB_TAKE_PARAM(name, initial, help) d.name = p->name;
#define OB_TAKE_LENGTH(type, name, length) d.name##_length = p->core.lengths[LOOP_ARRAY_##name];
#define OB_TAKE_ARRAY(type, name, length)                                                                    \
    d.name = (type *)buffers[LOOP_ARRAY_##name];                                                             \
    OB_TAKE_LENGTH(type, name, length)
// NOLINTEND(bugprone-macro-parentheses)

enum { LOOP_ARRAYS(OB_ARRAY_NUMBER, OB_ARRAY_NUMBER, OB_ARRAY_NUMBER) LOOP_RESULT };

static inline loop_data loop_data_of(const void *problem, void *const *buffers) {
    const loop_problem *p = (const loop_problem *)problem;
    loop_data d;
    d.n = p->core.n;
    LOOP_PARAMS(OB_TAKE_PARAM, OB_TAKE_PARAM)
    LOOP_ARRAYS(OB_TAKE_ARRAY, OB_TAKE_ARRAY, OB_TAKE_ARRAY)
    return d;
}

// One iteration, and its part in the reduction.
#ifdef LOOP_REDUCE
OB_INLINE double loop_iterate(const loop_data *d, int64_t i, double total) {
    return ob_reduced(LOOP_REDUCE, total, body(d, i));
}
#else
#define LOOP_REDUCE 0
OB_INLINE double loop_iterate(const loop_data *d, int64_t i, double total) {
    body(d, i);
    return total;
}
#endif

// The clause for a loop that does so into `total`.
#if LOOP_REDUCE == OB_SUM
#define LOOP_CLAUSE reduction(+ : total)
#elif LOOP_REDUCE == OB_MIN
#define LOOP_CLAUSE reduction(min : total)
#elif LOOP_REDUCE == OB_MAX
#define LOOP_CLAUSE reduction(max : total)
#else
#define LOOP_CLAUSE
#endif
#define LOOP_WORDS(...) _Pragma(#__VA_ARGS__)
#define LOOP_PRAGMA(...) LOOP_WORDS(__VA_ARGS__)

#define LOOP_PLAIN "the loop, divided among the threads"

static inline ob_status loop_passed(ob_run *run, int64_t steps) {
    run->passes += steps;
    run->launches += steps;
    return OB_OK;
}

#endif
