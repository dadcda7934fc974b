#include "phases.h"

#include <string.h>

deposit_job deposit_job_for(ob_run *run, deposit_stage stage, int64_t steps) {
    const deposit_program *program = ((const deposit_data *)run->state)->program;
    deposit_job job = {run->state, program->stages[stage], stage == DEPOSIT_ENTER ? -1 : run->steps_done};
    job.end = job.begin + (job.phases ? steps : 0);
    int64_t phases = 0;
    while (job.phases && job.phases[phases])
        phases++;
    if (program->reads_only_movers)
        deposit_delta_stepped(run, job.end - job.begin);
    else
        deposit_stepped(run, job.end - job.begin, phases);
    return job;
}

int deposit_workers(const ob_run *run) {
    const deposit *d = run->problem;
    return (int)ob_clamp(4 * d->capacity / deposit_nodes(d), 1, run->threads);
}

void deposit_install(ob_run *run, const deposit_program *program) {
    deposit_data *data = run->state;
    memset(data->charge, 0, (size_t)(data->copies * deposit_padded_nodes(&data->d)) * sizeof *data->charge);
    data->program = program;
}

ob_status deposit_prepare_plain(ob_run *run) {
    OB_TRY(deposit_open(run, sizeof(deposit_data), 1));
    deposit_install(run, NULL);
    return OB_OK;
}

OB_VECTORISED static void yield(const deposit_data *data, int64_t step, int64_t first, int count, bool keep) {
    const int64_t stride = deposit_padded_nodes(&data->d);
    double *restrict grid = data->grid + first, *restrict history = data->history + first;
    uint64_t *charge = data->charge + first, sums[DEPOSIT_RUN];
    const uint64_t *units = charge;
    for (int copy = 1; copy < data->copies; copy++, units = sums)
        for (int i = 0; i < count; i++)
            sums[i] = units[i] + charge[copy * stride + i];
    for (int i = 0; i < count; i++)
        deposit_yield(grid, history, i, step, deposit_charge(units[i]));
    for (int copy = 0; copy < data->copies && !keep; copy++)
        memset(charge + copy * stride, 0, (size_t)count * sizeof *charge);
}

void deposit_yield_run(const deposit_data *data, int64_t step, int64_t first, int count) {
    yield(data, step, first, count, false);
}

static void yield_share(const deposit_data *data, int64_t step, int thread, int threads, bool keep) {
    const ob_range nodes = ob_share((size_t)deposit_nodes(&data->d), thread, threads);
    for (size_t node = nodes.begin; node < nodes.end; node += DEPOSIT_RUN)
        yield(data, step, (int64_t)node, (int)ob_min((int64_t)(nodes.end - node), DEPOSIT_RUN), keep);
}

void deposit_yield_phase(const void *state, int64_t step, int thread, int threads) {
    yield_share(state, step, thread, threads, false);
}

void deposit_keep_phase(const void *state, int64_t step, int thread, int threads) {
    yield_share(state, step, thread, threads, true);
}
