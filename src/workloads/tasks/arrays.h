// The graph flattened to index arrays.
#ifndef TASKS_ARRAYS_H
#define TASKS_ARRAYS_H

#include <stdint.h>

// A node's stretch of `neighbours`. The stretches may lie in any order.
typedef struct __attribute__((aligned(8))) tasks_span {
    uint32_t begin, degree;
} tasks_span;

typedef struct tasks_arrays {
    tasks_span *spans;
    uint32_t *neighbours;
    uint16_t *colours, *proposals;
    uint32_t *listed;
    uint8_t *small_degrees; // on the CPU: each degree again, up to 255, which fits its caches as spans don't
} tasks_arrays;

#endif
