#include "kernel.h"

#include <offbench/variant.h>

// Each thread's lowest and highest pixel.
static ob_status prepare(ob_run *run) {
    return ob_scratch(run, (size_t)run->threads * sizeof(int[2]), &run->state);
}

OB_VECTORISED static void stretch_range(const ob_run *run, ob_range mine, int thread) {
    const uint16_t *pixels = run->buffers[PIXELS];
    uint8_t *stretched = run->buffers[STRETCHED];
    int(*ranges)[2] = run->state;
    int low = UINT16_MAX, high = 0;
    for (size_t i = mine.begin; i < mine.end; i++) {
        low = pixels[i] < low ? pixels[i] : low;
        high = pixels[i] > high ? pixels[i] : high;
    }
    ranges[thread][0] = low;
    ranges[thread][1] = high;
    ob_pool_barrier();
    for (int other = 0; other < run->threads; other++) {
        low = (int)ob_min(low, ranges[other][0]);
        high = (int)ob_max(high, ranges[other][1]);
    }
    for (size_t i = mine.begin; i < mine.end; i++)
        stretched[i] = stretch(pixels[i], low, high);
}

static void stretch_share(void *argument, int thread, int threads) {
    const ob_run *run = argument;
    stretch_range(run, ob_share((size_t)((const problem *)run->problem)->count, thread, threads), thread);
}

static ob_status plain(ob_run *run, int64_t steps) {
    for (int64_t step = 0; step < steps; step++)
        ob_pool_run(stretch_share, run);
    run->passes += steps;
    run->launches += 2 * steps;
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {
    {"plain", "a barrier between the two loops", .step = plain, .prepare = prepare}, {0}};
