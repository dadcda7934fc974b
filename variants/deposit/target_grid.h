// What the OpenMP target variants share: births, and clearing and yielding the grid.
#ifndef DEPOSIT_TARGET_GRID_H
#define DEPOSIT_TARGET_GRID_H

#include "common.h"

#include <omp.h>

static inline void clear_charge(const ob_run *run) {
    const deposit_data *data = run->state;
    const int64_t nodes = data->copies * deposit_padded_nodes(&data->d);
    uint64_t *charge = data->charge;
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(charge)
    for (int64_t node = 0; node < nodes; node++)
        charge[node] = 0;
}

// The end of `prepare`.
static inline ob_status put_on_device(ob_run *run, size_t state_bytes) {
    clear_charge(run);
    return deposit_mirror(run, state_bytes);
}

static inline const void *mirror_of(const ob_run *run) {
    return ((const deposit_data *)run->state)->mirror;
}

// Puts the step's newborn in their slots.
static inline void launch_births(ob_run *run, int64_t step) {
    const deposit_data *data = mirror_of(run);
    const int64_t first = deposit_slots(run->problem, step), births = ((const deposit *)run->problem)->births;
    ob_float2 *positions = run->buffers[DEPOSIT_POSITIONS];
    if (births == 0)
        return;
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(data, positions)
    for (int64_t index = 0; index < births; index++)
        deposit_give_birth(data, positions, first + index, step, index);
    run->launches++;
}

static inline void launch_yield(const ob_run *run, int64_t step, bool keep) {
    const deposit_data *data = mirror_of(run);
    const int64_t nodes = deposit_nodes(run->problem);
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(data)
    for (int64_t node = 0; node < nodes; node++)
        deposit_yield_charge(data, node, step, keep);
}

#endif
