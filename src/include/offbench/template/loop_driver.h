// The part of a loop's workload that needs none of its types: plan, files and checking (src/loop).
#ifndef OFFBENCH_TEMPLATE_LOOP_DRIVER_H
#define OFFBENCH_TEMPLATE_LOOP_DRIVER_H

#include <offbench/kernel.h>
#include <offbench/workload.h>

#include <math.h>

#ifdef __cplusplus
extern "C" {
#endif

// Macros, since the templates choose their OpenMP clauses by them.
#define OB_SUM 1
#define OB_MIN 2
#define OB_MAX 3

OB_INLINE double ob_reduction_start(int reduction) {
    return reduction == OB_MIN ? INFINITY : reduction == OB_MAX ? -INFINITY : 0;
}

OB_INLINE double ob_reduced(int reduction, double a, double b) {
    return reduction == OB_MIN ? (b < a ? b : a) : reduction == OB_MAX ? (b > a ? b : a) : a + b;
}

typedef enum ob_number_kind { OB_BYTES, OB_SIGNED, OB_UNSIGNED, OB_FLOATING } ob_number_kind;

typedef struct ob_loop_array {
    const char *name;
    ob_role role;
    size_t element_bytes;
    ob_number_kind kind;
} ob_loop_array;

// A reduction's result is one more buffer, a double, after the arrays.
enum { OB_MAX_LOOP_ARRAYS = OB_MAX_BUFFERS - 1 };

typedef struct ob_loop_problem ob_loop_problem;

typedef struct ob_loop {
    const ob_loop_array *arrays;
    int array_count;
    int reduction; // or 0
    double tolerance;
    size_t struct_part_bytes; // of the floating type that structs consist of; 0 if they are compared as bytes

    // The declared lengths for the problem's n and parameters, and the flops of an iteration.
    double (*measure)(const ob_loop_problem *problem, int64_t *lengths);
    void (*fill)(const ob_loop_problem *problem, uint64_t seed, void *const *buffers);
    ob_status (*validate)(const ob_loop_problem *problem, void *const *buffers);
    // One step, in order on one thread. Gives the reduction, and the sum of the magnitudes of its terms.
    void (*step)(const ob_loop_problem *problem, void *const *buffers, double reduced[2]);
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

// The workload's functions. The problem's `loop` is set before the first two.
ob_status ob_loop_load(ob_loop_problem *problem, const char *path);
ob_status ob_loop_plan(ob_loop_problem *problem, ob_plan *plan);
ob_status ob_loop_fill(void *problem, uint64_t seed, void *const *input);
ob_status ob_loop_reference(const void *problem, void *const *input, int64_t steps, void *reference);
ob_status ob_loop_check(const void *problem, const ob_answer *answer, double *max_error);
ob_status ob_loop_can_save(const ob_loop *loop, const char *path);
ob_status ob_loop_save(const void *problem, void *const *result, ob_paths paths);
double ob_loop_result(const void *problem, void *const *result);
void ob_loop_close(void *problem);

#ifdef __cplusplus
}
#endif
#endif
