#include "bands.h"
#include "rows.h"

#include <omp.h>

static ob_status plain(ob_run *run, int64_t steps) {
    const stencil *s = run->problem;
#pragma omp parallel
    for (int64_t step = 0; step < steps; step++) {
        if (step > 0) {
#pragma omp barrier
        }
#pragma omp for schedule(static) nowait
        for (int64_t y = 0; y < s->height; y++)
            stencil_row(s, stencil_grid(run, step), stencil_grid(run, step + 1), y, false);
    }
    stencil_passed(run, steps);
    return OB_OK;
}

static ob_status fused(ob_run *run, int64_t steps) {
    const int64_t passes = stencil_bands_passes(run, steps);
#pragma omp parallel
    for (int64_t pass = 0; pass < passes; pass++) {
        if (pass > 0) {
#pragma omp barrier
        }
        stencil_bands_pass(run, steps, pass, omp_get_thread_num());
    }
    stencil_passed(run, passes);
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {
    {"plain", STENCIL_PLAIN, .step = plain},
    {"fused", STENCIL_FUSED, .step = fused, .prepare = stencil_bands_prepare, .solves = true},
    {0},
};
