// A loop's ob_workload, named by OB_LOOP_WORKLOAD and OB_LOOP_NAME. Included after the user's file.
#include <offbench/template/loop_in_order.h>

#include <limits.h>

#ifndef LOOP_TOLERANCE
#define LOOP_TOLERANCE 0
#endif
#ifndef LOOP_FLOPS
#define LOOP_FLOPS 0
#endif
#ifndef LOOP_LARGEST
#define LOOP_LARGEST (1 << 22)
#endif
#ifndef LOOP_SUMMARY
#define LOOP_SUMMARY "a loop"
#endif
#ifdef LOOP_STRUCTS_OF
#define LOOP_PART_BYTES sizeof(LOOP_STRUCTS_OF)
#else
#define LOOP_PART_BYTES 0
#endif

_Static_assert((int)LOOP_RESULT <= (int)OB_MAX_LOOP_ARRAYS, "a loop has 31 arrays at most");

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): types and names can't be bracketed
#define OB_KIND_OF(type) _Generic((type *)0,                                                                 \
    float *: OB_FLOATING, double *: OB_FLOATING,                                                             \
    signed char *: OB_SIGNED, short *: OB_SIGNED, int *: OB_SIGNED, long *: OB_SIGNED, long long *: OB_SIGNED, \
    unsigned char *: OB_UNSIGNED, unsigned short *: OB_UNSIGNED, unsigned *: OB_UNSIGNED,                    \
    unsigned long *: OB_UNSIGNED, unsigned long long *: OB_UNSIGNED,                                         \
    char *: CHAR_MIN == 0 ? OB_UNSIGNED : OB_SIGNED, bool *: OB_BOOLEAN, default: OB_BYTES)
#define OB_IN_ENTRY(type, name, length) {#name, #length, OB_INPUT, sizeof(type), _Alignof(type), OB_KIND_OF(type)},
#define OB_OUT_ENTRY(type, name, length) {#name, #length, OB_OUTPUT, sizeof(type), _Alignof(type), OB_KIND_OF(type)},
#define OB_INOUT_ENTRY(type, name, length) {#name, #length, OB_STATE, sizeof(type), _Alignof(type), OB_KIND_OF(type)},
#define OB_COUNT_ENTRY(name, initial, help) {#name, OB_COUNT, offsetof(loop_problem, name), #initial, help, 0, 0x1p31},
#define OB_REAL_ENTRY(name, initial, help) {#name, OB_REAL, offsetof(loop_problem, name), #initial, help, -1e308, 1e308},
#define OB_LOCAL_PARAM(name, initial, help) __attribute__((unused)) const __typeof__(p->name) name = p->name;
#define OB_GIVE_LENGTH(type, name, length) lengths[LOOP_ARRAY_##name] = (length);
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

static double loop_measure(const ob_loop_problem *problem, int64_t *lengths) {
    __attribute__((unused)) const loop_problem *p = (const loop_problem *)problem;
    __attribute__((unused)) const int64_t n = problem->n;
    LOOP_PARAMS(OB_LOCAL_PARAM, OB_LOCAL_PARAM)
    LOOP_ARRAYS(OB_GIVE_LENGTH, OB_GIVE_LENGTH, OB_GIVE_LENGTH)
    return (double)(LOOP_FLOPS);
}

static void loop_fill(const ob_loop_problem *problem, uint64_t seed, void *const *buffers) {
    const loop_problem *p = (const loop_problem *)problem;
    loop_start d = {p->core.n};
    LOOP_PARAMS(OB_TAKE_PARAM, OB_TAKE_PARAM)
    LOOP_ARRAYS(OB_TAKE_ARRAY, OB_TAKE_LENGTH, OB_TAKE_ARRAY)
    fill(&d, seed);
}

static ob_status loop_validate(const ob_loop_problem *problem, void *const *buffers) {
    __attribute__((unused)) const loop_data d = loop_data_of(problem, buffers);
#ifdef LOOP_VALIDATE
    OB_TRY(LOOP_VALIDATE(&d));
#endif
    return OB_OK;
}

// n is small enough that a length such as n * n doesn't overflow.
static const ob_param loop_params[] = {
    {"n", OB_COUNT, offsetof(loop_problem, core.n), "1000", "iterations of the loop", 0, 0x1p31 * 1.4,
     .from_input = true},
    LOOP_PARAMS(OB_COUNT_ENTRY, OB_REAL_ENTRY){0},
};

static const ob_loop_array loop_arrays[] = {LOOP_ARRAYS(OB_IN_ENTRY, OB_OUT_ENTRY, OB_INOUT_ENTRY)};

extern ob_loop_iterations *const OB_LOOP_ITERATIONS;

static const ob_loop loop_description = {
    loop_params,  loop_arrays, LOOP_RESULT,   LOOP_REDUCE,   LOOP_TOLERANCE,      LOOP_PART_BYTES,
    loop_measure, loop_fill,   loop_validate, loop_in_order, &OB_LOOP_ITERATIONS,
};

static ob_status loop_load(void *problem, ob_paths paths, bool solving) {
    (void)solving;
    ((ob_loop_problem *)problem)->loop = &loop_description;
    return ob_loop_load(problem, paths.main);
}

static ob_status loop_plan(void *problem, ob_plan *plan) {
    ((ob_loop_problem *)problem)->loop = &loop_description;
    return ob_loop_plan(problem, plan);
}

static ob_status loop_can_save(ob_paths paths) {
    return ob_loop_can_save(&loop_description, paths.main);
}

// The suites follow LOOP_LARGEST, which may be any constant expression, so their texts are made at start.
static ob_loop_suites loop_suites;

__attribute__((constructor)) static void loop_make_suites(void) {
    ob_loop_make_suites(LOOP_LARGEST, &loop_suites);
}

const ob_workload OB_LOOP_WORKLOAD = {
    .name = OB_LOOP_NAME,
    .summary = LOOP_SUMMARY,
    .params = loop_params,
    .problem_bytes = sizeof(loop_problem),
    .awkward = loop_suites.awkward,
    .quick = loop_suites.quick,
    .full = loop_suites.full,
    .load = loop_load,
    .plan = loop_plan,
    .fill = ob_loop_fill,
    .reference = ob_loop_reference,
    .check = ob_loop_check,
    .figure_name = "result",
    .figure = LOOP_REDUCE ? ob_loop_result : NULL,
    .can_save = loop_can_save,
    .save = ob_loop_save,
    .close = ob_loop_close,
    .proves = ob_loop_proves,
};
