// How every CUDA variant starts and ends a solve.
#ifndef FRONTIER_CUDA_SOLVE_CUH
#define FRONTIER_CUDA_SOLVE_CUH

#include "gpu.h"

#include <offbench/cuda.cuh>

static __device__ inline int64_t first_item() {
    return int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

static __device__ inline int64_t item_stride() {
    return int64_t{gridDim.x} * blockDim.x;
}

template <typename T> static ob_status fetch(T *to, const void *from) {
    return OB_CUDA(cudaMemcpy(to, from, sizeof(T), cudaMemcpyDeviceToHost));
}

// In cuda.cu. The first makes every key far and marks the seeds alone; the second is all of `mask`.
ob_status frontier_cuda_start_masks(ob_run *run);
ob_status frontier_cuda_mask(ob_run *run, int64_t steps);

// Solves `steps` times, each time copying the labels out of the keys.
ob_status frontier_cuda_solve(ob_run *run, int64_t steps, ob_status (*find_keys)(ob_run *));

#endif
