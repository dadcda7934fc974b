// A result that stays on the device: `to` where `tofrom` was meant.
#include "kernel.h"

#include <offbench/variant.h>

static ob_status not_copied_back(ob_run *run, int64_t steps) {
    const stencil s = *(const stencil *)run->problem;
    const int64_t cells = s.height * s.width;
    float *grid = run->host[STENCIL_GRID], *spare = run->state;
    for (int64_t step = 0; step < steps; step++) {
#pragma omp target device(run->device) map(to : grid[0 : cells]) is_device_ptr(spare)
        {
            for (int64_t i = 0; i < cells; i++)
                spare[i] = stencil_cell(&s, grid, i / s.width, i % s.width);
            for (int64_t i = 0; i < cells; i++)
                grid[i] = spare[i];
        }
    }
    return OB_OK;
}

static ob_status prepare(ob_run *run) {
    const stencil *s = run->problem;
    return ob_scratch(run, (size_t)(s->height * s->width) * sizeof(float), &run->state);
}

const ob_variant OB_VARIANTS[] = {
    {"not-copied-back", .step = not_copied_back, .prepare = prepare, .copies_itself = true},
    {0},
};
