// The kernels that launchers.c tries, as each GPU backend builds them.
#ifndef LAUNCH_KERNELS_H
#define LAUNCH_KERNELS_H

#include <offbench/variant.h>

// As large as a kernel's arguments may be, with members of every size.
typedef struct trial {
    uint32_t *words;
    int64_t nx, ny, steps;
    double weight;
    float small;
    bool flag;
    uint8_t bytes[211];
} trial;

typedef struct kernels {
    // Adds to word i the number i and byte i % 211, if the other members are 0.5, 3 and true.
    ob_status (*range)(ob_run *run, int64_t count, trial a);
    // Adds to each word one more than its index.
    ob_status (*range3)(ob_run *run, int64_t nx, int64_t ny, int64_t nz, trial a);
    // Team t writes three words: the sum and the greatest of t, t + 1... t + nx - 1, and whether one is ny.
    ob_status (*teams)(ob_run *run, int64_t teams, trial a);
    // Two arrays of nx words take turns: a step gives each word one more than the word ny further on, round
    // the end. The word after them gets the number of teams that took part.
    ob_status (*resident)(ob_run *run, int64_t teams, trial a);
} kernels;

#ifdef __cplusplus
extern "C" {
#endif
extern const kernels cuda_kernels __attribute__((weak)), omp_target_kernels __attribute__((weak));
#ifdef __cplusplus
}
#endif
#endif
