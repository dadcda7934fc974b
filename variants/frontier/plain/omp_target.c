#include "gpu.h"

static ob_status launch_sweep(ob_run *run, frontier_volume v, uint32_t sweep, uint32_t *last_change) {
    const int64_t voxels = frontier_voxels(&v.f);
    const int teams = frontier_teams(run, voxels);
    OB_PACK(v, 16);
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(last_change)              \
    num_teams(teams) thread_limit(FRONTIER_TEAM)
    for (int64_t i = 0; i < voxels; i++) {
        OB_UNPACK(frontier_volume, own, 16);
        if (frontier_pull(&own.f, own.d.levels, own.d.keys, i, frontier_faces_at(&own.f, i), FRONTIER_FAR))
            FRONTIER_POKE(last_change, sweep);
    }
    return ob_launched(run);
}
