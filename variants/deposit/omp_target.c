// The OpenMP target variants with an iteration for each particle, and atomics on one grid.
#include "target_grid.h"

static ob_status prepare(ob_run *run) {
    OB_TRY(deposit_open(run, sizeof(deposit_data), 1));
    return put_on_device(run, sizeof(deposit_data));
}

static ob_status plain(ob_run *run, int64_t steps) {
    const deposit_data *data = mirror_of(run);
    for (int64_t step = run->steps_done; step < run->steps_done + steps; step++) {
        launch_births(run, step);
        const int64_t slots = deposit_slots(run->problem, step + 1);
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(data)
        for (int64_t slot = 0; slot < slots; slot++)
            deposit_plain_slot(data, slot, step, DEPOSIT_SHARED);
        launch_yield(run, step, false);
    }
    deposit_stepped(run, steps, 2);
    return OB_OK;
}

static ob_status in_float(ob_run *run, int64_t steps, bool swap) {
    const deposit_data *data = mirror_of(run);
    const int64_t nodes = deposit_nodes(run->problem);
    const int nx = (int)((const deposit *)run->problem)->nx;
    float *sums = (float *)((const deposit_data *)run->state)->charge;
    for (int64_t step = run->steps_done; step < run->steps_done + steps; step++) {
        launch_births(run, step);
        const int64_t slots = deposit_slots(run->problem, step + 1);
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(data, sums)
        for (int64_t slot = 0; slot < slots; slot++) {
            const ob_float2 at = deposit_advance(data, data->positions, data->positions, slot, step);
            const ob_float2 cell = {floorf(at.x), floorf(at.y)};
            for (int corner = 0; corner < 4 && at.x != DEPOSIT_GONE; corner++) {
                float *sum = &sums[deposit_node(cell, corner, nx)];
                const float weight = deposit_float_weight(at, cell, corner);
                if (swap) {
                    deposit_add_by_swapping(sum, weight);
                } else {
#pragma omp atomic
                    *sum += weight;
                }
            }
        }
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(data)
        for (int64_t node = 0; node < nodes; node++)
            deposit_yield_float(data, node, step);
    }
    deposit_stepped(run, steps, 2);
    return OB_OK;
}

static ob_status float_atomic(ob_run *run, int64_t steps) {
    return in_float(run, steps, false);
}

static ob_status prepare_cas(ob_run *run) {
    OB_TRY(deposit_cas_applies(run->problem));
    return prepare(run);
}

static ob_status cas(ob_run *run, int64_t steps) {
    return in_float(run, steps, true);
}

static ob_status prepare_delta(ob_run *run) {
    OB_TRY(deposit_delta_applies(run->problem));
    return prepare(run);
}

static ob_status enter_delta(ob_run *run) {
    const deposit_data *data = mirror_of(run);
    const int64_t particles = deposit_slots(run->problem, 0);
    clear_charge(run);
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(data)
    for (int64_t slot = 0; slot < particles; slot++)
        deposit_add(data->charge, (int)data->d.nx, data->positions[slot], DEPOSIT_SHARED);
    run->launches += 2;
    return OB_OK;
}

static ob_status delta(ob_run *run, int64_t steps) {
    const deposit_data *data = mirror_of(run);
    for (int64_t step = run->steps_done; step < run->steps_done + steps; step++) {
        launch_births(run, step);
        const int64_t slots = deposit_slots(run->problem, step + 1);
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(data)
        for (int64_t slot = 0; slot < slots; slot++)
            deposit_delta_slot(data, data->charge, slot, step, DEPOSIT_SHARED);
        launch_yield(run, step, true);
    }
    deposit_delta_stepped(run, steps);
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {
    {"plain", DEPOSIT_PLAIN, plain, prepare, deposit_release},
    {"float-atomic", DEPOSIT_FLOAT_ATOMIC, float_atomic, prepare, deposit_release, .accuracy = OB_LOSSY},
    {"cas", DEPOSIT_CAS, cas, prepare_cas, deposit_release, .accuracy = OB_LOSSY},
    {"delta", DEPOSIT_DELTA, delta, prepare_delta, deposit_release, enter_delta},
    {0},
};
