// What the CUDA variants share: launches with a thread for each item, births, and clearing and yielding the
// grid.
#ifndef DEPOSIT_CUDA_GRID_CUH
#define DEPOSIT_CUDA_GRID_CUH

#include "common.h"

#include <offbench/cuda.cuh>

enum { TEAM = 256 };

static inline unsigned teams_for(int64_t items) {
    return static_cast<unsigned>(ob_max(ob_pieces(items, TEAM), 1));
}

static inline __device__ int64_t item() {
    return int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

static inline ob_status clear_charge(ob_run *run) {
    const deposit_data &data = *static_cast<const deposit_data *>(run->state);
    const auto nodes = static_cast<size_t>(data.copies * deposit_padded_nodes(&data.d));
    return OB_CUDA(cudaMemsetAsync(data.charge, 0, nodes * sizeof *data.charge));
}

static __global__ void births_kernel(const __grid_constant__ deposit_data data, ob_float2 *positions,
                                     int64_t step) {
    if (item() < data.d.births)
        deposit_give_birth(&data, positions, deposit_slots(&data.d, step) + item(), step, item());
}

// Puts the step's newborn in their slots.
static inline void launch_births(ob_run *run, int64_t step) {
    const deposit_data &data = *static_cast<const deposit_data *>(run->state);
    if (data.d.births == 0)
        return;
    births_kernel<<<teams_for(data.d.births), TEAM>>>(
        data, static_cast<ob_float2 *>(run->buffers[DEPOSIT_POSITIONS]), step);
    run->launches++;
}

template <bool keep>
static __global__ void yield_kernel(const __grid_constant__ deposit_data data, int64_t step) {
    if (item() < deposit_nodes(&data.d))
        deposit_yield_charge(&data, item(), step, keep);
}

template <bool keep = false> static void launch_yield(const deposit_data &data, int64_t step) {
    yield_kernel<keep><<<teams_for(deposit_nodes(&data.d)), TEAM>>>(data, step);
}

#endif
