// A strategy's folder beside flat files.
#include "cpu.h"

#include <offbench/launch.h>

static void change(ob_thread *self, const void *steps) {
    for (int64_t step = 0; step < *(const int64_t *)steps; step++) {
        change_share(self->run, self->number, self->count);
        ob_barrier(self);
    }
}

static ob_status both(ob_run *run, int64_t steps) {
    ob_parallel(run, change, &steps);
    run->passes += steps;
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"both", "the launcher, with a barrier a step", both}, {0}};
