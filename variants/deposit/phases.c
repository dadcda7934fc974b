#include "phases.h"

#include <string.h>

typedef struct job {
    deposit_phase *const *phases;
    int64_t begin, end;
} job;

static void run_phases(ob_thread *self, const void *argument) {
    const job j = *(const job *)argument;
    const void *state = self->run->state;
    for (int64_t step = j.begin; step < j.end; step++)
        for (deposit_phase *const *phase = j.phases; *phase; phase++) {
            if (step > j.begin || phase > j.phases)
                ob_barrier(self);
            (*phase)(state, step, self->number, self->count);
        }
}

void deposit_run_phases(ob_run *run, deposit_phase *const *phases, int64_t first, int64_t steps) {
    ob_parallel(run, run_phases, &(job){phases, first, first + steps});
}

ob_status deposit_run_steps(ob_run *run, deposit_phase *const *phases, int64_t steps) {
    deposit_run_phases(run, phases, run->steps_done, steps);
    run->passes += steps;
    return OB_OK;
}

int deposit_workers(const ob_run *run) {
    const deposit *d = run->problem;
    return (int)ob_clamp(4 * d->capacity / deposit_nodes(d), 1, run->threads);
}

void deposit_zero_charge(const ob_run *run) {
    const deposit_data *data = run->state;
    memset(data->charge, 0, (size_t)(data->copies * deposit_padded_nodes(&data->d)) * sizeof *data->charge);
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
