// The order of the launches, and the kernels that other strategies use too. The including file adds the
// slots.
#include "grid_gpu.h"

static ob_status launch_slots(ob_run *run, int64_t slots, deposit_step s);

OB_RANGE_KERNEL(clear_nodes, deposit_step, DEPOSIT_TEAM, 0)(const deposit_step *s, int64_t node) {
    s->data.charge[node] = 0;
}

ob_status deposit_clear_on_gpu(ob_run *run) {
    const deposit_step s = deposit_step_of(run, 0);
    return clear_nodes(run, s.data.copies * deposit_padded_nodes(&s.data.d), s);
}

ob_status deposit_prepare_on_gpu(ob_run *run) {
    OB_TRY(deposit_open(run, sizeof(deposit_data), 1));
    return deposit_clear_on_gpu(run);
}

OB_RANGE_KERNEL(bear, deposit_step, DEPOSIT_TEAM, 0)(const deposit_step *s, int64_t index) {
    deposit_give_birth(&s->data, s->data.positions, deposit_slots(&s->data.d, s->step) + index, s->step,
                       index);
}

ob_status deposit_bear_on_gpu(ob_run *run, int64_t step) {
    deposit_step s = deposit_step_of(run, step);
    s.data.positions = (ob_float2 *)run->buffers[DEPOSIT_POSITIONS]; // which `private` exchanges
    return bear(run, s.data.d.births, s);
}

OB_INLINE void deposit_yield_charge(const deposit_data *data, int64_t node, int64_t step, bool keep) {
    const int64_t stride = deposit_padded_nodes(&data->d);
    const int copies = data->copies;
    uint64_t *charge = data->charge + node, units = charge[0];
    for (int copy = 1; copy < copies; copy++)
        units += charge[copy * stride];
    deposit_yield(data->grid, data->history, node, step, deposit_charge(units));
    for (int copy = 0; copy < copies && units && !keep; copy++)
        charge[copy * stride] = 0;
}

OB_RANGE_KERNEL(yield_and_clear, deposit_step, DEPOSIT_TEAM, 0)(const deposit_step *s, int64_t node) {
    deposit_yield_charge(&s->data, node, s->step, false);
}
OB_RANGE_KERNEL(yield_and_keep, deposit_step, DEPOSIT_TEAM, 0)(const deposit_step *s, int64_t node) {
    deposit_yield_charge(&s->data, node, s->step, true);
}

ob_status deposit_yield_on_gpu(ob_run *run, int64_t step, bool keep) {
    const deposit_step s = deposit_step_of(run, step);
    return (keep ? yield_and_keep : yield_and_clear)(run, deposit_nodes(&s.data.d), s);
}

static ob_status plain(ob_run *run, int64_t steps) {
    for (int64_t step = run->steps_done; step < run->steps_done + steps; step++) {
        const deposit_step s = deposit_step_of(run, step);
        OB_TRY(deposit_bear_on_gpu(run, step));
        OB_TRY(launch_slots(run, deposit_slots(&s.data.d, step + 1), s));
        OB_TRY(deposit_yield_on_gpu(run, step, false));
    }
    run->passes += steps;
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"plain", DEPOSIT_PLAIN, plain, deposit_prepare_on_gpu, deposit_release},
                                  {0}};
