// Sums in float32, which lie where the other strategies keep their charge.
// The including file defines add_weight, and ADD_FLOATS as a name of its own for the kernel that calls it.
#include "grid_gpu.h"

OB_INLINE void add_weight(float *sum, float weight);

OB_RANGE_KERNEL(ADD_FLOATS, deposit_step, DEPOSIT_TEAM, 0)(const deposit_step *s, int64_t slot) {
    const ob_float2 at = deposit_advance(&s->data, s->data.positions, s->data.positions, slot, s->step);
    const ob_float2 cell = {floorf(at.x), floorf(at.y)};
    const float x = at.x - cell.x, y = at.y - cell.y;
    for (int corner = 0; corner < 4 && at.x != DEPOSIT_GONE; corner++)
        add_weight((float *)s->data.charge + deposit_node(cell, corner, (int)s->data.d.nx),
                   (corner % 2 ? x : 1 - x) * (corner / 2 ? y : 1 - y));
}

OB_RANGE_KERNEL(yield_floats, deposit_step, DEPOSIT_TEAM, 0)(const deposit_step *s, int64_t node) {
    float *sums = (float *)s->data.charge;
    deposit_yield(s->data.grid, s->data.history, node, s->step, sums[node]);
    sums[node] = 0;
}

static ob_status in_float(ob_run *run, int64_t steps) {
    for (int64_t step = run->steps_done; step < run->steps_done + steps; step++) {
        const deposit_step s = deposit_step_of(run, step);
        OB_TRY(deposit_bear_on_gpu(run, step));
        OB_TRY(ADD_FLOATS(run, deposit_slots(&s.data.d, step + 1), s));
        OB_TRY(yield_floats(run, deposit_nodes(&s.data.d), s));
    }
    run->passes += steps;
    return OB_OK;
}
