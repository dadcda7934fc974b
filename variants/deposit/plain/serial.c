#define ACCESS DEPOSIT_OWN
#include "slots.h"

static ob_status plain(ob_run *run, int64_t steps) {
    const deposit_data *data = run->state;
    for (int64_t step = run->steps_done; step < run->steps_done + steps; step++) {
        add_slots(*data, (ob_range){0, (size_t)deposit_slots(&data->d, step + 1)}, step);
        deposit_yield_phase(data, step, 0, 1);
    }
    run->passes += steps;
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"plain", DEPOSIT_PLAIN, plain, prepare, deposit_release}, {0}};
