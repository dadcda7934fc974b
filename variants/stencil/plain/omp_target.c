#include "common.h"

#include <offbench/launch_gpu.h>

ob_status stencil_launch_plain(ob_run *run, stencil_grids grids) {
    const int64_t height = grids.s.height, width = grids.s.width;
    OB_PACK(grids, 16);
#pragma omp target teams distribute parallel for collapse(2) device(run->device)
    for (int64_t y = 0; y < height; y++)
        for (int64_t x = 0; x < width; x++) {
            OB_UNPACK(stencil_grids, g, 16);
            g.to[y * width + x] = stencil_cell(&g.s, g.from, y, x);
        }
    return ob_launched(run);
}

static ob_status plain(ob_run *run, int64_t steps) {
    return stencil_launch_steps(run, steps, stencil_launch_plain);
}

const ob_variant OB_VARIANTS[] = {{"plain", STENCIL_PLAIN, plain}, {0}};
