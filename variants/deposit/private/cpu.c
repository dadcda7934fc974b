// Each thread sums its particles in a patch as large as the grid.
#include "blocks.h"
#include "phases.h"

typedef struct private_grids {
    deposit_data data;
    int workers;
    deposit_corners *cells; // each worker's padded nodes, with the padding in front
} private_grids;

static deposit_corners *cells_of(const private_grids *own, int worker) {
    return own->cells + worker * deposit_padded_nodes(&own->data.d) + own->data.d.nx + 1;
}

static void add_slots(const deposit_data *data, const deposit_patch *patch, size_t first, ob_range slots,
                      bool moves) {
    enum { AHEAD = 8 * DEPOSIT_BLOCK };
    for (size_t slot = first + slots.begin; slot < first + slots.end; slot += DEPOSIT_BLOCK) {
        const size_t rest = first + slots.end - slot;
        const size_t next = slot + (rest >= AHEAD + DEPOSIT_BLOCK ? AHEAD : 0);
        const int count = (int)ob_min((int64_t)rest, DEPOSIT_BLOCK);
        if (moves)
            deposit_move_block(deposit_box_of(&data->d), data->positions + slot, data->velocities + slot,
                               count);
        deposit_add_block(patch, data->positions + slot, count, data->positions + next,
                          (moves ? data->velocities : data->positions) + next);
    }
}

static void add_phase(const void *state, int64_t step, int thread, int threads) {
    const private_grids *own = state;
    const deposit *d = &own->data.d;
    const int workers = (int)ob_min(own->workers, threads);
    if (thread >= workers)
        return;
    const bool none_gone = d->move == DEPOSIT_STILL || d->boundary == DEPOSIT_WRAP;
    const deposit_patch patch = {
        cells_of(own, thread), own->data.charge, 0, 0, (int)d->nx, (int)d->ny, (int)d->nx, none_gone};
    memset(patch.cells - d->nx - 1, 0, (size_t)deposit_padded_nodes(d) * sizeof *patch.cells);
    const size_t old = (size_t)deposit_slots(d, step);
    add_slots(&own->data, &patch, 0, ob_share(old, thread, workers), d->move == DEPOSIT_MOVING);
    const ob_range born = ob_share((size_t)d->births, thread, workers);
    for (size_t i = born.begin; i < born.end; i++)
        deposit_give_birth(&own->data, own->data.positions, (int64_t)(old + i), step, (int64_t)i);
    add_slots(&own->data, &patch, old, born, false);
}

static void reduce_phase(const void *state, int64_t step, int thread, int threads) {
    const private_grids *own = state;
    const ob_range nodes = ob_share((size_t)deposit_nodes(&own->data.d), thread, threads);
    for (size_t node = nodes.begin; node < nodes.end; node += DEPOSIT_RUN) {
        const int count = (int)ob_min((int64_t)(nodes.end - node), DEPOSIT_RUN);
        for (int worker = 0; worker < ob_min(own->workers, threads); worker++)
            deposit_add_corners(own->data.charge + node, cells_of(own, worker) + node, (int)own->data.d.nx,
                                count);
        deposit_yield_run(&own->data, step, (int64_t)node, count);
    }
}

static ob_status prepare(ob_run *run) {
    OB_TRY(deposit_open(run, sizeof(private_grids), 1));
    private_grids *own = run->state;
    own->workers = deposit_workers(run);
    deposit_zero_charge(run);
    return deposit_allocate(run, (size_t)(own->workers * deposit_padded_nodes(&own->data.d)),
                            sizeof *own->cells, (void *)&own->cells);
}

static ob_status advance(ob_run *run, int64_t steps) {
    return deposit_run_steps(run, (deposit_phase *const[]){add_phase, reduce_phase, NULL}, steps);
}

const ob_variant OB_VARIANTS[] = {
    {"private", DEPOSIT_PRIVATE, advance, prepare, deposit_release, .solves = true}, {0}};
