#include "gpu.h"

static ob_status launch_slots(ob_run *run, int64_t slots, deposit_step s) {
    OB_PACK(s, 24);
#pragma omp target teams distribute parallel for device(run->device)
    for (int64_t slot = 0; slot < slots; slot++) {
        OB_UNPACK(deposit_step, own, 24);
        deposit_plain_slot(&own.data, slot, own.step, DEPOSIT_SHARED);
    }
    return ob_launched(run);
}
