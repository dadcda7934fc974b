// The CUDA variants that make one pass a step.
#include "cuda_patch.cuh"
#include "tile.h"

#include <offbench/cuda.cuh>

enum { PLAIN_TEAM = 256 };

static __global__ void plain_kernel(const stencil s, const float *__restrict__ from, float *__restrict__ to) {
    const int64_t x = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    const int64_t y = (int64_t{blockIdx.z} * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
    if (x < s.width && y < s.height)
        to[y * s.width + x] = stencil_cell(&s, from, y, x);
}

static ob_status plain(ob_run *run, int64_t steps) {
    const stencil &s = *static_cast<const stencil *>(run->problem);
    const dim3 block(64, PLAIN_TEAM / 64);
    // A launch has at most 65,535 blocks along y, so a taller grid goes on along z.
    const int64_t down = ob_pieces(s.height, block.y), layers = ob_pieces(down, 65535);
    const dim3 blocks(static_cast<unsigned>(ob_pieces(s.width, block.x)),
                      static_cast<unsigned>(ob_pieces(down, layers)), static_cast<unsigned>(layers));
    for (int64_t step = 0; step < steps; step++)
        plain_kernel<<<blocks, block>>>(s, stencil_grid(run, step), stencil_grid(run, step + 1));
    stencil_passed(run, steps);
    return ob_cuda_launched();
}

static __global__ void __launch_bounds__(STENCIL_TILE_TEAM)
    shared_kernel(const stencil s, const float *__restrict__ from, float *__restrict__ to) {
    __shared__ float tile[STENCIL_TILE_FLOATS];
    const stencil_place corner = stencil_tile_corner(&s, blockIdx.x);
    stencil_tile_load(&s, from, tile, corner, static_cast<int>(threadIdx.x), STENCIL_TILE_TEAM);
    __syncthreads();
    stencil_tile_store(&s, tile, to, corner, static_cast<int>(threadIdx.x), STENCIL_TILE_TEAM);
}

static ob_status shared(ob_run *run, int64_t steps) {
    const stencil &s = *static_cast<const stencil *>(run->problem);
    const auto blocks = static_cast<unsigned>(stencil_tiles(&s));
    for (int64_t step = 0; step < steps; step++)
        shared_kernel<<<blocks, STENCIL_TILE_TEAM>>>(s, stencil_grid(run, step), stencil_grid(run, step + 1));
    stencil_passed(run, steps);
    return ob_cuda_launched();
}

static ob_status patch(ob_run *run, int64_t steps) {
    const stencil &s = *static_cast<const stencil *>(run->problem);
    for (int64_t step = 0; step < steps; step++)
        launch_patches(s, stencil_grid(run, step), stencil_grid(run, step + 1));
    stencil_passed(run, steps);
    return ob_cuda_launched();
}

const ob_variant OB_VARIANTS[] = {
    {.strategy = "plain", .summary = STENCIL_PLAIN, .step = plain},
    {.strategy = "shared", .summary = STENCIL_SHARED, .step = shared},
    {.strategy = "patch", .summary = STENCIL_PATCH, .step = patch},
    {},
};
