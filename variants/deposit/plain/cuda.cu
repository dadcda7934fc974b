#include "gpu.h"

static __global__ void slots_kernel(int64_t slots, const deposit_step s) {
    if (ob_cuda_item() < slots)
        deposit_plain_slot(&s.data, ob_cuda_item(), s.step, DEPOSIT_SHARED);
}

static ob_status launch_slots(ob_run *run, int64_t slots, deposit_step s) {
    slots_kernel<<<ob_cuda_blocks(slots, DEPOSIT_TEAM), DEPOSIT_TEAM>>>(slots, s);
    return ob_launched(run);
}
