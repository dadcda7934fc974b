// The CUDA variants with a thread for each particle, and atomics on one grid.
#include "cuda_grid.cuh"

static ob_status prepare(ob_run *run) {
    OB_TRY(deposit_open(run, sizeof(deposit_data), 1));
    return clear_charge(run);
}

static __global__ void plain_kernel(const __grid_constant__ deposit_data data, int64_t step) {
    if (item() < deposit_slots(&data.d, step + 1))
        deposit_plain_slot(&data, item(), step, DEPOSIT_SHARED);
}

static ob_status plain(ob_run *run, int64_t steps) {
    const deposit_data &data = *static_cast<const deposit_data *>(run->state);
    for (int64_t step = run->steps_done; step < run->steps_done + steps; step++) {
        launch_births(run, step);
        plain_kernel<<<teams_for(deposit_slots(&data.d, step + 1)), TEAM>>>(data, step);
        launch_yield(data, step);
    }
    deposit_stepped(run, steps, 2);
    return ob_cuda_launched();
}

template <bool swap>
static __global__ void float_kernel(const __grid_constant__ deposit_data data, int64_t step) {
    if (item() >= deposit_slots(&data.d, step + 1))
        return;
    const ob_float2 at = deposit_advance(&data, data.positions, data.positions, item(), step);
    const ob_float2 cell = {floorf(at.x), floorf(at.y)};
    for (int corner = 0; corner < 4 && at.x != DEPOSIT_GONE; corner++) {
        float *sum =
            reinterpret_cast<float *>(data.charge) + deposit_node(cell, corner, static_cast<int>(data.d.nx));
        if (swap)
            deposit_add_by_swapping(sum, deposit_float_weight(at, cell, corner));
        else
            atomicAdd(sum, deposit_float_weight(at, cell, corner));
    }
}

static __global__ void yield_float_kernel(const __grid_constant__ deposit_data data, int64_t step) {
    if (item() < deposit_nodes(&data.d))
        deposit_yield_float(&data, item(), step);
}

template <bool swap> static ob_status in_float(ob_run *run, int64_t steps) {
    const deposit_data &data = *static_cast<const deposit_data *>(run->state);
    for (int64_t step = run->steps_done; step < run->steps_done + steps; step++) {
        launch_births(run, step);
        float_kernel<swap><<<teams_for(deposit_slots(&data.d, step + 1)), TEAM>>>(data, step);
        yield_float_kernel<<<teams_for(deposit_nodes(&data.d)), TEAM>>>(data, step);
    }
    deposit_stepped(run, steps, 2);
    return ob_cuda_launched();
}

static ob_status prepare_cas(ob_run *run) {
    OB_TRY(deposit_cas_applies(static_cast<const deposit *>(run->problem)));
    return prepare(run);
}

static ob_status prepare_delta(ob_run *run) {
    OB_TRY(deposit_delta_applies(static_cast<const deposit *>(run->problem)));
    return deposit_open(run, sizeof(deposit_data), 1);
}

static __global__ void first_grid_kernel(const __grid_constant__ deposit_data data) {
    if (item() < data.d.particles)
        deposit_add(data.charge, static_cast<int>(data.d.nx), data.positions[item()], DEPOSIT_SHARED);
}

static ob_status enter_delta(ob_run *run) {
    const deposit_data &data = *static_cast<const deposit_data *>(run->state);
    OB_TRY(clear_charge(run));
    first_grid_kernel<<<teams_for(data.d.particles), TEAM>>>(data);
    run->launches += 2;
    return ob_cuda_launched();
}

static __global__ void delta_kernel(const __grid_constant__ deposit_data data, int64_t step) {
    if (item() < deposit_slots(&data.d, step + 1))
        deposit_delta_slot(&data, data.charge, item(), step, DEPOSIT_SHARED);
}

static ob_status delta(ob_run *run, int64_t steps) {
    const deposit_data &data = *static_cast<const deposit_data *>(run->state);
    for (int64_t step = run->steps_done; step < run->steps_done + steps; step++) {
        launch_births(run, step);
        delta_kernel<<<teams_for(deposit_slots(&data.d, step + 1)), TEAM>>>(data, step);
        launch_yield<true>(data, step);
    }
    deposit_delta_stepped(run, steps);
    return ob_cuda_launched();
}

const ob_variant OB_VARIANTS[] = {
    {.strategy = "plain",
     .summary = DEPOSIT_PLAIN,
     .step = plain,
     .prepare = prepare,
     .release = deposit_release},
    {.strategy = "float-atomic",
     .summary = DEPOSIT_FLOAT_ATOMIC,
     .step = in_float<false>,
     .prepare = prepare,
     .release = deposit_release,
     .accuracy = OB_LOSSY},
    {.strategy = "cas",
     .summary = DEPOSIT_CAS,
     .step = in_float<true>,
     .prepare = prepare_cas,
     .release = deposit_release,
     .accuracy = OB_LOSSY},
    {.strategy = "delta",
     .summary = DEPOSIT_DELTA,
     .step = delta,
     .prepare = prepare_delta,
     .release = deposit_release,
     .enter = enter_delta},
    {},
};
