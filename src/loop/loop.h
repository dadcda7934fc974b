// What the loop driver's files share.
#ifndef OB_LOOP_LOOP_H
#define OB_LOOP_LOOP_H

#include "host/text.h"

#include <offbench/ndarray.h>
#include <offbench/template/loop_driver.h>

static inline size_t ob_loop_bytes(const ob_loop_problem *p, int array) {
    return ob_size_mul((size_t)p->lengths[array], p->loop->arrays[array].element_bytes);
}

static inline bool ob_loop_reads(const ob_loop_array *array) {
    return array->role != OB_OUTPUT;
}

static inline bool ob_loop_writes(const ob_loop_array *array) {
    return array->role != OB_INPUT;
}

static inline ob_dtype ob_loop_type(const ob_loop_array *array) {
    return (ob_dtype){(char)array->kind, array->element_bytes};
}

// A declared length without its OB_OR_AS_READ.
static inline int64_t ob_loop_usual_length(int64_t declared) {
    return declared < 0 ? -1 - declared : declared;
}

// How an input lay in its file. The rank is 0 for raw bytes and for a single column.
typedef struct ob_loop_source {
    ob_ndarray array;
    bool named; // a table with a header
} ob_loop_source;

// Sets n from the lengths of the loaded inputs.
ob_status ob_loop_find_n(ob_loop_problem *p);

// How many elements the array gains with one more iteration.
int64_t ob_loop_row_length(ob_loop_problem *p, int array);

// Refuses an input whose rows aren't those that the loop indexes by. `sources` has an entry for each array.
ob_status ob_loop_check_shape(ob_loop_problem *p, int array, const ob_loop_source *sources);

// The size of the floats or doubles that an array consists of, or 0 if it is compared as bytes.
static inline size_t ob_loop_float_bytes(const ob_loop *loop, int array) {
    const ob_loop_array *a = &loop->arrays[array];
    return a->kind == OB_FLOATING ? a->element_bytes : a->kind == OB_BYTES ? loop->struct_part_bytes : 0;
}

// The value of a reduction, and how far from it a right variant may lie.
typedef struct ob_loop_total {
    double value;
    double scale;    // what the tolerance is relative to
    double rounding; // allowed beside the tolerance
} ob_loop_total;

// The start of a reference. The arrays that the loop writes follow: those of the body as written, and then,
// if the loop has OB_SUMS_INTO, those of the widened body.
typedef struct ob_loop_findings {
    ob_loop_total total, widened_total;
    bool first_step_proves;
    ob_text fault; // why no variant can be right; or empty
} ob_loop_findings;

// The room for one copy of the arrays that the loop writes, and for the whole reference.
size_t ob_loop_written_bytes(const ob_loop_problem *p);
size_t ob_loop_reference_bytes(const ob_loop_problem *p);

// One of a reference's arrays. NULL for a widened one that the loop doesn't have.
const void *ob_loop_expected(const ob_loop_problem *p, const void *reference, int array, bool widened);

// OB_WRONG, with the place, unless these arrays and this reduction's value agree with the reference.
ob_status ob_loop_compare(const ob_loop_problem *p, const void *reference, void *const *arrays, double total,
                          double *max_error);

// A magnitude that stands for the values, which it reorders. Neither a few huge values nor a common marker
// such as 1e30 can raise it.
enum { OB_LOOP_SAMPLE = 255 };
double ob_loop_typical(double *values, size_t count);

#endif
