// What all the files generated for a loop share. Included after the user's file.
#ifndef OFFBENCH_TEMPLATE_LOOP_COMMON_H
#define OFFBENCH_TEMPLATE_LOOP_COMMON_H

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

#ifndef LOOP_REDUCE
#define LOOP_REDUCE 0
#endif

#endif
