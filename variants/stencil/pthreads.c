#include "bands.h"
#include "rows.h"

#include <offbench/host.h>

typedef struct job {
    const ob_run *run;
    int64_t steps, passes;
} job;

static void plain_share(void *argument, int thread, int threads) {
    const job j = *(const job *)argument;
    const stencil *s = j.run->problem;
    const ob_range rows = ob_share((size_t)s->height, thread, threads);
    for (int64_t step = 0; step < j.steps; step++) {
        if (step > 0)
            ob_pool_barrier();
        for (size_t y = rows.begin; y < rows.end; y++)
            stencil_row(s, stencil_grid(j.run, step), stencil_grid(j.run, step + 1), (int64_t)y, false);
    }
}

static ob_status plain(ob_run *run, int64_t steps) {
    job j = {run, steps, steps};
    ob_pool_run(plain_share, &j);
    stencil_passed(run, j.passes);
    return OB_OK;
}

static void fused_share(void *argument, int thread, int threads) {
    (void)threads;
    const job j = *(const job *)argument;
    for (int64_t pass = 0; pass < j.passes; pass++) {
        if (pass > 0)
            ob_pool_barrier();
        stencil_bands_pass(j.run, j.steps, pass, thread);
    }
}

static ob_status fused(ob_run *run, int64_t steps) {
    job j = {run, steps, stencil_bands_passes(run, steps)};
    ob_pool_run(fused_share, &j);
    stencil_passed(run, j.passes);
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {
    {"plain", STENCIL_PLAIN, .step = plain},
    {"fused", STENCIL_FUSED, .step = fused, .prepare = stencil_bands_prepare},
    {0},
};
