#include "common.h"

#include <offbench/launch_gpu.h>

static __global__ void plain_kernel(const stencil s, const float *__restrict__ from, float *__restrict__ to) {
    const int64_t x = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    const int64_t y = (int64_t{blockIdx.z} * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
    if (x < s.width && y < s.height)
        to[y * s.width + x] = stencil_cell(&s, from, y, x);
}

static ob_status launch(ob_run *run, stencil_grids g) {
    const dim3 block(64, 4);
    // A launch has at most 65,535 blocks along y, so a taller grid goes on along z.
    const int64_t down = ob_pieces(g.s.height, block.y), layers = ob_pieces(down, 65535);
    const dim3 blocks(ob_pieces(g.s.width, block.x), ob_pieces(down, layers), layers);
    plain_kernel<<<blocks, block>>>(g.s, g.from, g.to);
    return ob_launched(run);
}

static ob_status plain(ob_run *run, int64_t steps) {
    return stencil_launch_steps(run, steps, launch);
}

const ob_variant OB_VARIANTS[] = {{"plain", STENCIL_PLAIN, plain}, {0}};
