// The mask compacted into a list by CUB, so that every thread of the update has a voxel.
#include "cuda_solve.cuh"

#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>

// With no `work`, it only sets `work_bytes`.
static ob_status compact(const ob_run *run, void *work, size_t &work_bytes, const uint8_t *mask,
                         uint32_t *list, uint32_t *listed) {
    return OB_CUDA(cub::DeviceSelect::Flagged(work, work_bytes, thrust::counting_iterator<uint32_t>(0), mask,
                                              list, listed, frontier_voxels(frontier_of(run))));
}

static ob_status prepare(ob_run *run) {
    size_t work_bytes = 0;
    OB_TRY(frontier_require_listable(run));
    OB_TRY(compact(run, nullptr, work_bytes, nullptr, nullptr, nullptr));
    return frontier_reserve(run, FRONTIER_SCAN_BYTES, work_bytes);
}

static __global__ void __launch_bounds__(FRONTIER_TEAM)
    scan_kernel(const frontier f, const frontier_data d, const uint32_t *list, uint32_t listed, uint8_t *mask,
                uint8_t *next) {
    for (int64_t i = first_item(); i < listed; i += item_stride())
        frontier_update_marked(&f, d.levels, d.seeds, d.keys, mask, next, list[i],
                               frontier_faces_at(&f, list[i]));
}

static ob_status sweep_compacted(ob_run *run) {
    const frontier &f = *frontier_of(run);
    frontier_data d = frontier_data_of(run);
    uint32_t *list = frontier_scanned(run), *length = static_cast<uint32_t *>(run->state);
    size_t work_bytes = 0;
    OB_TRY(compact(run, nullptr, work_bytes, nullptr, nullptr, nullptr));
    OB_TRY(frontier_cuda_start_masks(run));
    for (int64_t sweep = 0, active = 0;; sweep++, run->launches += 3) {
        uint8_t *mask = frontier_mask(run, sweep);
        uint32_t listed = 0;
        OB_TRY(compact(run, frontier_array(run, FRONTIER_SCAN_BYTES), work_bytes, mask, list, length));
        OB_TRY(fetch(&listed, length));
        if (sweep > 0)
            frontier_swept_now(run, active, frontier_voxels(&f) + 8 * active);
        if (listed == 0)
            return OB_OK;
        scan_kernel<<<frontier_teams(run, listed), FRONTIER_TEAM>>>(f, d, list, listed, mask,
                                                                    frontier_mask(run, sweep + 1));
        active = listed;
        d.seeds = nullptr;
    }
}

static ob_status scan(ob_run *run, int64_t steps) {
    return frontier_cuda_solve(run, steps, sweep_compacted);
}

const ob_variant OB_VARIANTS[] = {
    {.strategy = "scan", .summary = FRONTIER_SCAN, .step = scan, .prepare = prepare},
    {},
};
