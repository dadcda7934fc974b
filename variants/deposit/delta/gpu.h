#include "delta.h"
#include "grid_gpu.h"

OB_RANGE_KERNEL(add_first, deposit_step, DEPOSIT_TEAM, 0)(const deposit_step *s, int64_t slot) {
    deposit_add(s->data.charge, (int)s->data.d.nx, deposit_load(s->data.positions + slot), DEPOSIT_SHARED);
}

OB_RANGE_KERNEL(add_differences, deposit_step, DEPOSIT_TEAM, 0)(const deposit_step *s, int64_t slot) {
    deposit_delta_slot(&s->data, s->data.charge, slot, s->step, DEPOSIT_SHARED);
}

static ob_status prepare(ob_run *run) {
    return open_delta(run, 1);
}

static ob_status enter(ob_run *run) {
    const deposit_step s = deposit_step_of(run, 0);
    OB_TRY(deposit_clear_on_gpu(run));
    OB_TRY(add_first(run, s.data.d.particles, s));
    return book_first_grid(run);
}

static ob_status delta(ob_run *run, int64_t steps) {
    for (int64_t step = run->steps_done; step < run->steps_done + steps; step++) {
        const deposit_step s = deposit_step_of(run, step);
        OB_TRY(deposit_bear_on_gpu(run, step));
        OB_TRY(add_differences(run, deposit_slots(&s.data.d, step + 1), s));
        OB_TRY(deposit_yield_on_gpu(run, step, true));
    }
    return book_steps(run, steps);
}

const ob_variant OB_VARIANTS[] = {{"delta", DEPOSIT_DELTA, delta, prepare, deposit_release, enter}, {0}};
