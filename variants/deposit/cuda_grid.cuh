// What the CUDA variants share: launches with a thread for each item, and clearing and yielding the grid.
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

template <bool keep>
static __global__ void yield_kernel(const __grid_constant__ deposit_data data, int64_t step) {
    if (item() < deposit_nodes(&data.d))
        deposit_yield_charge(&data, item(), step, keep);
}

template <bool keep = false> static void launch_yield(const deposit_data &data, int64_t step) {
    yield_kernel<keep><<<teams_for(deposit_nodes(&data.d)), TEAM>>>(data, step);
}

#endif
