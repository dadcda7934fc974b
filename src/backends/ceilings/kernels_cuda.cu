#include "backends/ceilings/kernel_bodies.h"

static __global__ void empty_kernel() {}

static void empty() {
    empty_kernel<<<1, 32>>>();
}

const ob_ceiling_kernels ob_cuda_kernels = {empty, launch_work};
