#include "phases.h"

OB_VECTORISED static void add_slots(const deposit_data data, int64_t step) {
    for (int64_t slot = 0; slot < deposit_slots(&data.d, step + 1); slot++) {
        deposit_bear(&data, slot, step);
        deposit_plain_slot(&data, slot, step, DEPOSIT_OWN);
    }
}

static ob_status plain(ob_run *run, int64_t steps) {
    const deposit_data *data = run->state;
    for (int64_t step = run->steps_done; step < run->steps_done + steps; step++) {
        add_slots(*data, step);
        deposit_yield_phase(data, step, 0, 1);
    }
    deposit_stepped(run, steps, 2);
    return OB_OK;
}

static ob_status launch(deposit_job job) {
    for (int64_t step = job.begin; step < job.end; step++)
        for (deposit_phase *const *phase = job.phases; *phase; phase++)
            (*phase)(job.state, step, 0, 1);
    return OB_OK;
}

static ob_status enter(ob_run *run) {
    return launch(deposit_job_for(run, DEPOSIT_ENTER, 1));
}

static ob_status advance(ob_run *run, int64_t steps) {
    return launch(deposit_job_for(run, DEPOSIT_STEP, steps));
}

static ob_status leave(ob_run *run) {
    return launch(deposit_job_for(run, DEPOSIT_LEAVE, 1));
}

const ob_variant OB_VARIANTS[] = {
    {"plain", DEPOSIT_PLAIN, plain, deposit_prepare_plain, deposit_release},
    {"private", DEPOSIT_PRIVATE, advance, deposit_prepare_private, deposit_release},
    {"gather", DEPOSIT_GATHER, advance, deposit_prepare_gather, deposit_release, enter},
    {"tiles", DEPOSIT_TILES, advance, deposit_prepare_tiles, deposit_release, enter, leave},
    {"delta", DEPOSIT_DELTA, advance, deposit_prepare_delta, deposit_release, enter},
    {0},
};
