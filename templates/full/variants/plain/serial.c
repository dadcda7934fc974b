// Another strategy is another folder beside this one, with a file for each backend that it has. One cpu.c
// that uses <offbench/launch.h>, as pthreads.c does, serves serial, pthreads and omp at once.
#include "kernel.h"

#include <offbench/variant.h>

OB_VECTORISED static void stretch_all(const uint16_t *pixels, uint8_t *stretched, int64_t count) {
    int low = UINT16_MAX, high = 0;
    for (int64_t i = 0; i < count; i++) {
        low = pixels[i] < low ? pixels[i] : low;
        high = pixels[i] > high ? pixels[i] : high;
    }
    for (int64_t i = 0; i < count; i++)
        stretched[i] = stretch(pixels[i], low, high);
}

static ob_status plain(ob_run *run, int64_t steps) {
    for (int64_t step = 0; step < steps; step++)
        stretch_all(run->buffers[PIXELS], run->buffers[STRETCHED], ((const problem *)run->problem)->count);
    run->passes += steps;
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"plain", "find the range, then stretch", .step = plain}, {0}};
