#include "bands.h"
#include "rows.h"

static ob_status plain(ob_run *run, int64_t steps) {
    const stencil *s = run->problem;
    for (int64_t step = 0; step < steps; step++)
        for (int64_t y = 0; y < s->height; y++)
            stencil_row(s, stencil_grid(run, step), stencil_grid(run, step + 1), y, false);
    stencil_passed(run, steps);
    return OB_OK;
}

static ob_status fused(ob_run *run, int64_t steps) {
    const int64_t passes = stencil_bands_passes(run, steps);
    for (int64_t pass = 0; pass < passes; pass++)
        stencil_bands_pass(run, steps, pass, 0);
    stencil_passed(run, passes);
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {
    {"plain", STENCIL_PLAIN, .step = plain},
    {"fused", STENCIL_FUSED, .step = fused, .prepare = stencil_bands_prepare},
    {0},
};
