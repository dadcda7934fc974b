#include "kernel.h"

#include <offbench/launch.h>

// Each thread's lowest and highest pixel.
static ob_status prepare(ob_run *run) {
    return ob_scratch(run, (size_t)run->threads * sizeof(int[2]), &run->state);
}

OB_VECTORISED static void stretch_share(ob_thread *self, const void *unused) {
    (void)unused;
    const ob_run *run = self->run;
    const ob_range mine = ob_own_share(self, ((const problem *)run->problem)->count);
    const uint16_t *pixels = run->buffers[PIXELS];
    uint8_t *stretched = run->buffers[STRETCHED];
    int(*ranges)[2] = run->state;
    int low = UINT16_MAX, high = 0;
    for (size_t i = mine.begin; i < mine.end; i++) {
        low = pixels[i] < low ? pixels[i] : low;
        high = pixels[i] > high ? pixels[i] : high;
    }
    ranges[self->number][0] = low;
    ranges[self->number][1] = high;
    ob_barrier(self);
    for (int other = 0; other < self->count; other++) {
        low = (int)ob_min(low, ranges[other][0]);
        high = (int)ob_max(high, ranges[other][1]);
    }
    for (size_t i = mine.begin; i < mine.end; i++)
        stretched[i] = stretch(pixels[i], low, high);
}

static ob_status plain(ob_run *run, int64_t steps) {
    for (int64_t step = 0; step < steps; step++)
        ob_parallel(run, stretch_share, NULL);
    run->passes += steps;
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {
    {"plain", "a barrier between the two loops", .step = plain, .prepare = prepare}, {0}};
