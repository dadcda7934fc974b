#include "kernel.h"

#include <offbench/launch_gpu.h>

enum { TEAM = 256 };

// range[0] is the highest pixel and range[1] the complement of the lowest, so that both start at zero.
static __global__ void range_kernel(const uint16_t *pixels, int64_t count, int *range) {
    int high = 0, not_low = 0;
    for (int64_t i = ob_cuda_item(); i < count; i += int64_t{gridDim.x} * TEAM) {
        high = max(high, int{pixels[i]});
        not_low = max(not_low, UINT16_MAX - pixels[i]);
    }
    atomicMax(&range[0], high);
    atomicMax(&range[1], not_low);
}

static __global__ void stretch_kernel(const uint16_t *pixels, uint8_t *stretched, int64_t count,
                                      const int *range) {
    const int64_t i = ob_cuda_item();
    if (i < count)
        stretched[i] = stretch(pixels[i], UINT16_MAX - range[1], range[0]);
}

static ob_status prepare(ob_run *run) {
    return ob_scratch(run, sizeof(int[2]), &run->state);
}

static ob_status plain(ob_run *run, int64_t steps) {
    const int64_t count = static_cast<const problem *>(run->problem)->count;
    const auto *pixels = static_cast<const uint16_t *>(run->buffers[PIXELS]);
    auto *range = static_cast<int *>(run->state);
    const unsigned blocks = ob_cuda_blocks(count, TEAM),
                   few_blocks = ob_min(blocks, 8 * run->multiprocessors);
    for (int64_t step = 0; step < steps; step++) {
        OB_TRY(ob_gpu_zero(run, range, sizeof(int[2])));
        range_kernel<<<few_blocks, TEAM>>>(pixels, count, range);
        OB_TRY(ob_launched(run));
        stretch_kernel<<<blocks, TEAM>>>(pixels, static_cast<uint8_t *>(run->buffers[STRETCHED]), count,
                                         range);
        OB_TRY(ob_launched(run));
    }
    run->passes += steps;
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"plain", "atomic maxima, then a thread a pixel", plain, prepare}, {}};
