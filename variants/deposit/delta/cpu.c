// Each thread keeps a grid of its own from step to step, so nothing is atomic.
#include "delta.h"
#include "phases.h"

#include <string.h>

static uint64_t *charge_of(const deposit_data *data, int worker) {
    return data->charge + worker * deposit_padded_nodes(&data->d);
}

OB_VECTORISED static void add_slots(const deposit_data *state, uint64_t *charge, ob_range slots,
                                    int64_t step) {
    const deposit_data data = *state;
    for (size_t slot = slots.begin; slot < slots.end; slot++) {
        if (step < 0) {
            deposit_add(charge, (int)data.d.nx, data.positions[slot], DEPOSIT_OWN);
            continue;
        }
        deposit_bear(&data, (int64_t)slot, step);
        deposit_delta_slot(&data, charge, (int64_t)slot, step, DEPOSIT_OWN);
    }
}

static void add_phase(const void *state, int64_t step, int thread, int threads) {
    const deposit_data *data = state;
    for (int worker = thread; worker < data->copies; worker += threads) {
        if (step < 0)
            memset(charge_of(data, worker), 0, (size_t)deposit_padded_nodes(&data->d) * sizeof(uint64_t));
        add_slots(data, charge_of(data, worker),
                  ob_share((size_t)deposit_slots(&data->d, step + 1), worker, data->copies), step);
    }
}

static ob_status prepare(ob_run *run) {
    return open_delta(run, deposit_workers(run));
}

static ob_status enter(ob_run *run) {
    deposit_run_phases(run, (deposit_phase *const[]){add_phase, NULL}, -1, 1);
    return book_first_grid(run);
}

static ob_status delta(ob_run *run, int64_t steps) {
    deposit_run_phases(run, (deposit_phase *const[]){add_phase, deposit_keep_phase, NULL}, run->steps_done,
                       steps);
    return book_steps(run, steps);
}

const ob_variant OB_VARIANTS[] = {{"delta", DEPOSIT_DELTA, delta, prepare, deposit_release, enter}, {0}};
