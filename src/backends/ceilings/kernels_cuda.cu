#include "backends/ceilings/kernels.h"

static __global__ void empty_kernel() {}

static __global__ void move_kernel(ob_ceiling_kind kind, void *memory, unsigned pieces) {
    ob_ceiling_move(kind, memory, pieces, blockIdx.x, threadIdx.x);
}

static __global__ void float32_kernel(float *values) {
    const unsigned i = blockIdx.x * OB_CEILING_TEAM + threadIdx.x;
    values[i] = ob_ceiling_float32(values[i]);
}

static __global__ void float64_kernel(float *values) {
    const unsigned i = blockIdx.x * OB_CEILING_TEAM + threadIdx.x;
    values[i] = ob_ceiling_float64(values[i]);
}

static void empty() {
    empty_kernel<<<1, 32>>>();
}

static void move(ob_ceiling_kind kind, void *memory, unsigned pieces, unsigned teams) {
    move_kernel<<<teams, OB_CEILING_TEAM>>>(kind, memory, pieces);
}

static void float32(float *values, unsigned teams) {
    float32_kernel<<<teams, OB_CEILING_TEAM>>>(values);
}

static void float64(float *values, unsigned teams) {
    float64_kernel<<<teams, OB_CEILING_TEAM>>>(values);
}

const ob_ceiling_kernels ob_cuda_kernels = {empty, move, float32, float64};
