// The CPU's `gather`. Each thread counts its particles by itself, so the sort has no atomic for each.
#include "phases.h"
#include "sorted.h"

#include <string.h>

typedef struct gather_state {
    deposit_sorted sorted;
    int workers;
} gather_state;

static uint32_t *counts_of(const deposit_sorted *s, int worker) {
    return s->counts + worker * deposit_nodes(&s->data.d);
}

static ob_range slots_of(const gather_state *own, int64_t step, int worker) {
    return ob_share((size_t)deposit_slots(&own->sorted.data.d, step + 1), worker, own->workers);
}

static void count_phase(const void *state, int64_t step, int thread, int threads) {
    const gather_state *own = state;
    const deposit_data data = own->sorted.data;
    if (thread == 0)
        own->sorted.tallies->placed = 0;
    for (int worker = thread; worker < own->workers; worker += threads) {
        uint32_t *counts = counts_of(&own->sorted, worker);
        memset(counts, 0, (size_t)deposit_nodes(&data.d) * sizeof *counts);
        const ob_range slots = slots_of(own, step, worker);
        for (size_t slot = slots.begin; slot < slots.end; slot++) {
            deposit_bear(&data, (int64_t)slot, step);
            const ob_float2 at = deposit_advance(&data, data.positions, data.positions, (int64_t)slot, step);
            if (at.x != DEPOSIT_GONE)
                counts[deposit_node(at, 0, (int)data.d.nx)]++;
        }
    }
}

// Turns each worker's counts into the places for its next particles.
static void allot_phase(const void *state, int64_t step, int thread, int threads) {
    (void)step;
    const gather_state *own = state;
    const deposit_sorted *s = &own->sorted;
    const ob_range cells = ob_share((size_t)deposit_nodes(&s->data.d), thread, threads);
    uint32_t total = 0;
    for (int worker = 0; worker < own->workers; worker++)
        for (size_t cell = cells.begin; cell < cells.end; cell++)
            total += counts_of(s, worker)[cell];
    uint32_t next = deposit_atomic_add32(&s->tallies->placed, total);
    for (size_t cell = cells.begin; cell < cells.end; cell++) {
        const uint32_t first = next;
        for (int worker = 0; worker < own->workers; worker++) {
            const uint32_t count = counts_of(s, worker)[cell];
            counts_of(s, worker)[cell] = next;
            next += count;
        }
        s->cells[cell] = (deposit_cell){first, next - first};
    }
}

static void scatter_phase(const void *state, int64_t step, int thread, int threads) {
    const gather_state *own = state;
    const deposit_sorted s = own->sorted;
    for (int worker = thread; worker < own->workers; worker += threads) {
        uint32_t *places = counts_of(&s, worker);
        const ob_range slots = slots_of(own, step, worker);
        for (size_t slot = slots.begin; slot < slots.end; slot++) {
            const ob_float2 at = s.data.positions[slot];
            if (at.x != DEPOSIT_GONE)
                s.positions[places[deposit_node(at, 0, (int)s.data.d.nx)]++] = at;
        }
    }
}

OB_VECTORISED static void gather_nodes(const deposit_sorted *s, int64_t step, int64_t begin, int64_t end) {
    for (int64_t node = begin; node < end; node++)
        deposit_yield_gathered(s, node, step, deposit_gather(s, node, 0, 1));
}

// Threads take turns with short runs of nodes, which shares out a cluster.
static void gather_phase(const void *state, int64_t step, int thread, int threads) {
    enum { RUN = 32 };
    const deposit_sorted *s = state;
    const int64_t nodes = deposit_nodes(&s->data.d);
    for (int64_t node = (int64_t)thread * RUN; node < nodes; node += (int64_t)threads * RUN)
        gather_nodes(s, step, node, ob_min(node + RUN, nodes));
}

ob_status deposit_prepare_gather(ob_run *run) {
    static deposit_phase *const sort[] = {count_phase, allot_phase, scatter_phase, NULL};
    static deposit_phase *const gather[] = {gather_phase, NULL};
    static deposit_phase *const both[] = {count_phase, allot_phase, scatter_phase, gather_phase, NULL};
    static const deposit_program programs[] = {
        [DEPOSIT_STILL] = {{sort, gather}}, [DEPOSIT_MOVING] = {{[DEPOSIT_STEP] = both}}};
    OB_TRY(deposit_sorted_open(run, sizeof(gather_state), deposit_workers(run)));
    gather_state *own = run->state;
    own->workers = deposit_workers(run);
    deposit_install(run, &programs[own->sorted.data.d.move]);
    return OB_OK;
}
