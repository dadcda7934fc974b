// The CPU's loop over slots. The including file says how it may ACCESS the grid.
#include "phases.h"

OB_VECTORISED static void add_slots(const deposit_data data, ob_range slots, int64_t step) {
    for (size_t slot = slots.begin; slot < slots.end; slot++) {
        deposit_bear(&data, (int64_t)slot, step);
        deposit_plain_slot(&data, (int64_t)slot, step, ACCESS);
    }
}

static ob_status prepare(ob_run *run) {
    OB_TRY(deposit_open(run, sizeof(deposit_data), 1));
    deposit_zero_charge(run);
    return OB_OK;
}
