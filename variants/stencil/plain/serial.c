#include "common.h"
#include "rows.h"

static ob_status plain(ob_run *run, int64_t steps) {
    const int64_t stretches = stencil_stretches(run->problem);
    for (int64_t step = 0; step < steps; step++)
        for (int64_t i = 0; i < stretches; i++)
            stencil_stretch(run->problem, stencil_grid(run, step), stencil_grid(run, step + 1), i);
    stencil_passed(run, steps);
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"plain", STENCIL_PLAIN, plain}, {0}};
