#include "common.h"
#include "rows.h"

static void advance(ob_thread *self, const void *steps) {
    const ob_run *run = self->run;
    const ob_range mine = ob_own_share(self, stencil_stretches(run->problem));
    for (int64_t step = 0, end = *(const int64_t *)steps; step < end; step++) {
        if (step > 0)
            ob_barrier(self);
        for (size_t i = mine.begin; i < mine.end; i++)
            stencil_stretch(run->problem, stencil_grid(run, step), stencil_grid(run, step + 1), (int64_t)i);
    }
}

static ob_status plain(ob_run *run, int64_t steps) {
    ob_parallel(run, advance, &steps);
    stencil_passed(run, steps);
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"plain", STENCIL_PLAIN, plain}, {0}};
