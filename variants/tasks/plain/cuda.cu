#include "gpu.h"

template <tasks_phase phase> static __global__ void phase_kernel(const tasks_launch a) {
    if (ob_cuda_item() < a.s.items)
        do_item(&a, phase, static_cast<uint32_t>(ob_cuda_item()));
}

static ob_status launch_items(ob_run *run, tasks_launch a) {
    const unsigned blocks = ob_cuda_blocks(a.s.items, TASKS_TEAM);
    switch (a.s.phase) {
    case TASKS_DETECT: phase_kernel<TASKS_DETECT><<<blocks, TASKS_TEAM>>>(a); break;
    case TASKS_RUN: phase_kernel<TASKS_RUN><<<blocks, TASKS_TEAM>>>(a); break;
    case TASKS_APPLY: phase_kernel<TASKS_APPLY><<<blocks, TASKS_TEAM>>>(a); break;
    default: phase_kernel<TASKS_GENERATE><<<blocks, TASKS_TEAM>>>(a);
    }
    return ob_launched(run);
}
