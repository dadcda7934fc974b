// What the loop driver's files share.
#ifndef OB_LOOP_LOOP_H
#define OB_LOOP_LOOP_H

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

// An element of a numeric array.
double ob_loop_number(const void *elements, ob_number_kind kind, size_t element_bytes, size_t i);

#endif
