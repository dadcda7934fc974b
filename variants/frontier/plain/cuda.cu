#include "gpu.h"

static __global__ void __launch_bounds__(FRONTIER_TEAM)
    sweep_kernel(const frontier_volume v, uint32_t sweep, uint32_t *last_change) {
    for (int64_t i = ob_cuda_item(); i < frontier_voxels(&v.f); i += int64_t{gridDim.x} * blockDim.x)
        if (frontier_pull(&v.f, v.d.levels, v.d.keys, i, frontier_faces_at(&v.f, i), FRONTIER_FAR))
            *last_change = sweep;
}

static ob_status launch_sweep(ob_run *run, frontier_volume v, uint32_t sweep, uint32_t *last_change) {
    sweep_kernel<<<frontier_teams(run, frontier_voxels(&v.f)), FRONTIER_TEAM>>>(v, sweep, last_change);
    return ob_launched(run);
}
