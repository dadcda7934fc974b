#include "backends/ceilings/gauges.h"

static __device__ size_t item() {
    return size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

static unsigned blocks(size_t count) {
    return static_cast<unsigned>(count / OB_GAUGE_BLOCK);
}

static __global__ void empty_kernel() {}

static __global__ void copy_kernel(ob_float4 *a, const ob_float4 *b) {
    a[item()] = b[item()];
}

static __global__ void triad_kernel(ob_float4 *a, const ob_float4 *b, const ob_float4 *c) {
    a[item()] = ob_gauge_triad(b[item()], c[item()]);
}

static __global__ void multiply_add_kernel(float *values) {
    values[item()] = ob_gauge_chains(values[item()]);
}

static void empty() {
    empty_kernel<<<1, 32>>>();
}

static void copy(ob_float4 *a, const ob_float4 *b, size_t count) {
    copy_kernel<<<blocks(count), OB_GAUGE_BLOCK>>>(a, b);
}

static void triad(ob_float4 *a, const ob_float4 *b, const ob_float4 *c, size_t count) {
    triad_kernel<<<blocks(count), OB_GAUGE_BLOCK>>>(a, b, c);
}

static void multiply_add(float *values, size_t count) {
    multiply_add_kernel<<<blocks(count), OB_GAUGE_BLOCK>>>(values);
}

const ob_gauges ob_cuda_gauges = {empty, copy, triad, multiply_add};
