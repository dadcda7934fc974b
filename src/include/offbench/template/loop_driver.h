// The part of a loop's workload that needs none of its types: plan, files and checking (src/loop).
#ifndef OFFBENCH_TEMPLATE_LOOP_DRIVER_H
#define OFFBENCH_TEMPLATE_LOOP_DRIVER_H

#include <offbench/kernel.h>
#include <offbench/workload.h>

#ifdef __cplusplus
extern "C" {
#endif

// Macros, since the templates test them with #if.
#define OB_SUM 1
#define OB_MIN 2
#define OB_MAX 3

// By NumPy's letters.
typedef enum ob_number_kind {
    OB_BYTES = 'V',
    OB_SIGNED = 'i',
    OB_UNSIGNED = 'u',
    OB_FLOATING = 'f',
    OB_BOOLEAN = 'b'
} ob_number_kind;

typedef struct ob_loop_array {
    const char *name;
    const char *length; // as the user wrote it
    ob_role role;
    size_t element_bytes, alignment;
    ob_number_kind kind;
} ob_loop_array;

// A reduction's result is one more buffer, a double, after the arrays.
enum { OB_MAX_LOOP_ARRAYS = OB_MAX_BUFFERS - 1 };

typedef struct ob_loop_problem ob_loop_problem;

// Runs `count` iterations from `first`, in order or last to first, and keeps what a reduction's body returns
// in `terms`.
typedef void ob_loop_iterations(const ob_loop_problem *problem, void *const *buffers, int64_t first,
                                int64_t count, bool backwards, double *terms);

typedef struct ob_loop {
    const ob_param *params;
    const ob_loop_array *arrays;
    int array_count;
    int reduction; // or 0
    double tolerance;
    size_t struct_part_bytes; // of the floating type that structs consist of; 0 if they are compared as bytes

    // The declared lengths for the problem's n and parameters, and the flops of an iteration.
    double (*measure)(const ob_loop_problem *problem, int64_t *lengths);
    void (*fill)(const ob_loop_problem *problem, uint64_t seed, void *const *buffers);
    ob_status (*validate)(const ob_loop_problem *problem, void *const *buffers);
    // The body as written, and with the variables of OB_SUMS_INTO in a wider type. The second holds NULL if
    // there are none.
    ob_loop_iterations *as_written, *const *widened;
} ob_loop;

// The start of each loop's problem; its parameters follow.
struct ob_loop_problem {
    const ob_loop *loop;
    int64_t n;
    int64_t lengths[OB_MAX_LOOP_ARRAYS];
    bool from_files;
    void *loaded[OB_MAX_LOOP_ARRAYS];
    uint64_t source[2]; // the device and inode of the input, a file or a folder
};

// The points of `check` and of the two suites, each list ending in an empty one.
typedef struct ob_loop_suites {
    ob_point awkward[7], quick[5], full[9];
    char texts[18][48];
} ob_loop_suites;

void ob_loop_make_suites(int64_t largest, ob_loop_suites *suites);

// The workload's functions. The problem's `loop` is set before the first two.
ob_status ob_loop_load(ob_loop_problem *problem, const char *path);
ob_status ob_loop_plan(ob_loop_problem *problem, ob_plan *plan);
ob_status ob_loop_fill(void *problem, uint64_t seed, void *const *input);
ob_status ob_loop_reference(const void *problem, void *const *input, int64_t steps, void *reference);
ob_status ob_loop_proves(const void *problem, void *const *input, const void *reference);
ob_status ob_loop_check(const void *problem, const ob_answer *answer, double *max_error);
ob_status ob_loop_can_save(const ob_loop *loop, const char *path);
ob_status ob_loop_save(const void *problem, void *const *result, ob_paths paths);
double ob_loop_result(const void *problem, void *const *result);
void ob_loop_close(void *problem);

#ifdef __cplusplus
}
#endif
#endif
