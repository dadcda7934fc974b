#include "races.h"
#include "sweep_cpu.h"

// A thread that runs ahead can only raise `last_change`, so one barrier a sweep is enough.
static void sweep_share(ob_thread *self) {
    const ob_range mine = ob_own_share(self, frontier_voxels_of(self->run));
    uint32_t *last_change = self->run->state;
    frontier_seed_keys(self->run, mine);
    FRONTIER_POKE(last_change, 0);
    ob_barrier(self);
    for (uint32_t sweep = 1; FRONTIER_PEEK(last_change) >= sweep - 1; sweep++) {
        if (frontier_sweep(self->run, mine, sweep))
            FRONTIER_POKE(last_change, sweep);
        ob_barrier(self);
        if (self->number == 0)
            frontier_swept_now(self->run, frontier_voxels_of(self->run), 0);
    }
}

static ob_status prepare(ob_run *run) {
    return ob_scratch(run, sizeof(uint32_t), &run->state);
}

static ob_status plain(ob_run *run, int64_t steps) {
    return frontier_solve_on_threads(run, steps, sweep_share);
}

const ob_variant OB_VARIANTS[] = {{"plain", FRONTIER_PLAIN, plain, prepare}, {0}};
