#include "phases.h"

static void job_share(void *argument, int thread, int threads) {
    const deposit_job job = *(const deposit_job *)argument;
    for (int64_t step = job.begin; step < job.end; step++)
        for (deposit_phase *const *phase = job.phases; *phase; phase++) {
            if (step > job.begin || phase > job.phases)
                ob_pool_barrier();
            (*phase)(job.state, step, thread, threads);
        }
}

static ob_status launch(deposit_job job) {
    if (job.phases)
        ob_pool_run(job_share, &job);
    return OB_OK;
}

OB_VECTORISED static void add_slots(const deposit_data data, ob_range slots, int64_t step) {
    for (size_t slot = slots.begin; slot < slots.end; slot++) {
        deposit_bear(&data, (int64_t)slot, step);
        deposit_plain_slot(&data, (int64_t)slot, step, DEPOSIT_SHARED);
    }
}

static void plain_phase(const void *state, int64_t step, int thread, int threads) {
    const deposit_data *data = state;
    add_slots(*data, ob_share((size_t)deposit_slots(&data->d, step + 1), thread, threads), step);
}

static ob_status plain(ob_run *run, int64_t steps) {
    static deposit_phase *const phases[] = {plain_phase, deposit_yield_phase, NULL};
    deposit_stepped(run, steps, 2);
    return launch((deposit_job){run->state, phases, run->steps_done, run->steps_done + steps});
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
