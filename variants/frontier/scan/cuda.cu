// The compaction is CUB's.
#include "gpu.h"

#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>

// With no `work`, it only sets `work_bytes`.
static ob_status select_marked(const ob_run *run, void *work, size_t &work_bytes, const uint8_t *mask,
                               uint32_t *list) {
    return OB_CUDA(cub::DeviceSelect::Flagged(work, work_bytes, thrust::counting_iterator<uint32_t>(0), mask,
                                              list, static_cast<uint32_t *>(run->state),
                                              frontier_voxels_of(run)));
}

static ob_status count_work_bytes(const ob_run *run, size_t *bytes) {
    return select_marked(run, nullptr, *bytes, nullptr, nullptr);
}

static ob_status compact(ob_run *run, const uint8_t *mask, uint32_t *list, uint32_t *listed) {
    size_t work_bytes = 0;
    OB_TRY(count_work_bytes(run, &work_bytes));
    OB_TRY(select_marked(run, frontier_array(run, SCAN_BYTES), work_bytes, mask, list));
    run->launches += 2;
    run->bytes += static_cast<double>(frontier_voxels_of(run));
    return ob_gpu_read(run, listed, run->state, sizeof *listed);
}
