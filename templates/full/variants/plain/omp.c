#include "kernel.h"

#include <offbench/variant.h>

static ob_status plain(ob_run *run, int64_t steps) {
    const int64_t count = ((const problem *)run->problem)->count;
    const uint16_t *pixels = run->buffers[PIXELS];
    uint8_t *stretched = run->buffers[STRETCHED];
    for (int64_t step = 0; step < steps; step++) {
        int low = UINT16_MAX, high = 0;
#pragma omp parallel for reduction(min : low) reduction(max : high)
        for (int64_t i = 0; i < count; i++) {
            low = pixels[i] < low ? pixels[i] : low;
            high = pixels[i] > high ? pixels[i] : high;
        }
#pragma omp parallel for
        for (int64_t i = 0; i < count; i++)
            stretched[i] = stretch(pixels[i], low, high);
    }
    run->passes += steps;
    run->launches += 2 * steps;
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"plain", "a reduction, then a parallel loop", .step = plain}, {0}};
