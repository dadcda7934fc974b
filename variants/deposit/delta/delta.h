// The grid is kept from step to step, and a particle that moves adds the difference that it makes.
#include "common.h"

#define DEPOSIT_DELTA "keeps the grid, and adds only the moved particles' differences"

static ob_status open_delta(ob_run *run, int copies) {
    if (((const deposit *)run->problem)->move != DEPOSIT_MOVING)
        return ob_fail(OB_SKIPPED, "with move=off there are no differences");
    return deposit_open(run, sizeof(deposit_data), copies);
}

// A step reads all velocities, but only those positions that move.
static ob_status book_steps(ob_run *run, int64_t steps) {
    const deposit *d = (const deposit *)run->problem;
    const double slots = (double)steps * (double)deposit_slots(d, run->steps_done + steps / 2);
    run->bytes += slots * (1 + 2 * d->moving) * sizeof(ob_float2);
    return OB_OK;
}

// Making the first grid reads every position.
static ob_status book_first_grid(ob_run *run) {
    run->bytes += (double)((const deposit *)run->problem)->particles * sizeof(ob_float2);
    return OB_OK;
}

// Sums wrap round, so taking a weight away undoes adding it exactly, in any order and in any of the copies.
OB_INLINE void deposit_delta_slot(const deposit_data *data, uint64_t *charge, int64_t slot, int64_t step,
                                  deposit_access access) {
    const int nx = (int)data->d.nx;
    ob_float2 from = {DEPOSIT_GONE, DEPOSIT_GONE};
    if (slot < deposit_slots(&data->d, step)) {
        const ob_float2 velocity = data->velocities[slot];
        if (velocity.x == 0 && velocity.y == 0)
            return;
        from = data->positions[slot];
    }
    const ob_float2 to = deposit_advance(data, data->positions, data->positions, slot, step);
    if (from.x != DEPOSIT_GONE) {
        const deposit_cloud old = deposit_cloud_at(from);
        const bool same_cell = floorf(to.x) == old.cell.x && floorf(to.y) == old.cell.y;
        const deposit_cloud now = deposit_cloud_at(same_cell ? to : from);
        OB_UNROLL
        for (int corner = 0; corner < 4; corner++)
            deposit_add_units(&charge[deposit_node(old.cell, corner, nx)],
                              (uint64_t)(same_cell ? now.weights[corner] : 0) - old.weights[corner], access);
        if (same_cell)
            return;
    }
    deposit_add(charge, nx, to, access);
}
