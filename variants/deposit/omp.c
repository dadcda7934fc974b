#include "phases.h"

#include <omp.h>

OB_VECTORISED static void add_slot(const deposit_data *data, int64_t slot, int64_t step) {
    deposit_bear(data, slot, step);
    deposit_plain_slot(data, slot, step, DEPOSIT_SHARED);
}

static ob_status plain(ob_run *run, int64_t steps) {
    const deposit_data *data = run->state;
#pragma omp parallel
    for (int64_t step = run->steps_done; step < run->steps_done + steps; step++) {
#pragma omp for schedule(static)
        for (int64_t slot = 0; slot < deposit_slots(&data->d, step + 1); slot++)
            add_slot(data, slot, step);
#pragma omp for schedule(static)
        for (int64_t node = 0; node < deposit_nodes(&data->d); node++)
            deposit_yield_charge(data, node, step, false);
    }
    deposit_stepped(run, steps, 2);
    return OB_OK;
}

static ob_status launch(deposit_job job) {
    if (!job.phases)
        return OB_OK;
#pragma omp parallel
    for (int64_t step = job.begin; step < job.end; step++)
        for (deposit_phase *const *phase = job.phases; *phase; phase++) {
            if (step > job.begin || phase > job.phases) {
#pragma omp barrier
            }
            (*phase)(job.state, step, omp_get_thread_num(), omp_get_num_threads());
        }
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
    {"private", DEPOSIT_PRIVATE, advance, deposit_prepare_private, deposit_release, .solves = true},
    {"gather", DEPOSIT_GATHER, advance, deposit_prepare_gather, deposit_release, enter},
    {"tiles", DEPOSIT_TILES, advance, deposit_prepare_tiles, deposit_release, enter, leave},
    {"delta", DEPOSIT_DELTA, advance, deposit_prepare_delta, deposit_release, enter},
    {0},
};
