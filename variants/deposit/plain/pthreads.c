#define ACCESS DEPOSIT_SHARED
#include "slots.h"

static void advance(ob_thread *self, const void *steps) {
    const deposit_data *data = self->run->state;
    const int64_t first = self->run->steps_done, end = first + *(const int64_t *)steps;
    for (int64_t step = first; step < end; step++) {
        if (step > first)
            ob_barrier(self);
        add_slots(*data, ob_own_share(self, deposit_slots(&data->d, step + 1)), step);
        ob_barrier(self);
        deposit_yield_phase(data, step, self->number, self->count);
    }
}

static ob_status plain(ob_run *run, int64_t steps) {
    ob_parallel(run, advance, &steps);
    run->passes += steps;
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"plain", DEPOSIT_PLAIN, plain, prepare, deposit_release}, {0}};
