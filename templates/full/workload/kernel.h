// What the workload and its variants share, on the CPU and the GPU alike.
#ifndef KERNEL_H
#define KERNEL_H

#include <offbench/kernel.h>

enum { PIXELS, STRETCHED }; // the buffers, in the order of the plan

// What variants find behind run->problem.
typedef struct problem {
    int64_t count;
} problem;

OB_INLINE uint8_t stretch(int pixel, int low, int high) {
    return high > low ? (uint8_t)((pixel - low) * 255 / (high - low)) : 0;
}

#endif
