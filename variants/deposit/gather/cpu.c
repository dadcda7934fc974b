// Each thread counts its particles by itself, so the sort has no atomic for each.
// Each cell's particles are read once, for all four corners, and the nodes then gather those sums.
#include "blocks.h"
#include "phases.h"
#include "sorted.h"

#include <string.h>

// A cell is crowded if it holds over 1/16 of a thread's share of the particles. All threads then share it.
enum { CROWDS_EACH = 16, LEAST_CROWD = 4096 };

typedef struct gather_state {
    deposit_sorted sorted;
    int workers;
    uint32_t crowd;    // the most particles of a cell that isn't crowded
    uint32_t *crowded; // lists those that are; the tallies' `pieces` counts them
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
        *own->sorted.tallies = (deposit_sort_tallies){0};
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
    uint32_t next = ob_atomic_add(&s->tallies->placed, total);
    for (size_t cell = cells.begin; cell < cells.end; cell++) {
        const uint32_t first = next;
        for (int worker = 0; worker < own->workers; worker++) {
            const uint32_t count = counts_of(s, worker)[cell];
            counts_of(s, worker)[cell] = next;
            next += count;
        }
        s->cells[cell] = (deposit_cell){first, next - first};
        if (next - first > own->crowd)
            own->crowded[ob_atomic_add(&s->tallies->pieces, 1)] = (uint32_t)cell;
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

// The charge has a copy for each corner, so no two cells write to the same place.
OB_INLINE void sum_particles(const deposit_sorted *s, int64_t cell, ob_range slots, deposit_access access) {
    // The hardware's prefetcher stops at each page's end.
    enum { AHEAD = 512, LINE = 8 };
    const ob_float2 *at = s->positions;
    const int64_t last = s->data.d.capacity - 1;
    uint64_t units[4] = {0};
    for (int64_t first = (int64_t)slots.begin; first < (int64_t)slots.end; first += DEPOSIT_BLOCK) {
        const int64_t end = ob_min(first + DEPOSIT_BLOCK, (int64_t)slots.end);
        for (int64_t i = first; i < end; i += LINE)
            __builtin_prefetch(at + ob_min(i + AHEAD, last), 0, 2);
        uint32_t sums[4];
        deposit_sum_block((ob_float2){0}, at + first, (int)(end - first), sums);
        for (int corner = 0; corner < 4; corner++)
            units[corner] += sums[corner];
    }
    for (int corner = 0; corner < 4; corner++)
        deposit_add_units(&s->data.charge[corner * deposit_padded_nodes(&s->data.d) + cell +
                                          corner / 2 * s->data.d.nx + corner % 2],
                          units[corner], access);
}

// Threads take turns with short runs of cells, which shares out a cluster.
OB_VECTORISED static void sum_cells(const gather_state *own, int thread, int threads) {
    const deposit_sorted s = own->sorted;
    const int64_t cells = deposit_nodes(&s.data.d), run = ob_clamp(cells / threads / 32, 1, 1024);
    for (int64_t first = thread * run; first < cells; first += threads * run)
        for (int64_t cell = first; cell < ob_min(first + run, cells); cell++) {
            const deposit_cell c = s.cells[cell];
            if (c.count > 0 && c.count <= own->crowd)
                sum_particles(&s, cell, (ob_range){c.first, c.first + c.count}, DEPOSIT_OWN);
        }
    for (uint32_t i = 0; i < s.tallies->pieces; i++) {
        const deposit_cell c = s.cells[own->crowded[i]];
        const ob_range mine = ob_share(c.count, thread, threads);
        sum_particles(&s, own->crowded[i], (ob_range){c.first + mine.begin, c.first + mine.end},
                      DEPOSIT_SHARED);
    }
}

static void sum_phase(const void *state, int64_t step, int thread, int threads) {
    (void)step;
    sum_cells(state, thread, threads);
}

static ob_status prepare(ob_run *run) {
    OB_TRY(deposit_sorted_open(run, sizeof(gather_state), deposit_workers(run), 4));
    gather_state *own = run->state;
    const int64_t most_crowded = (int64_t)CROWDS_EACH * run->threads;
    own->workers = deposit_workers(run);
    own->crowd = (uint32_t)ob_max(own->sorted.data.d.capacity / most_crowded, LEAST_CROWD);
    deposit_zero_charge(run);
    return deposit_allocate(run, (size_t)most_crowded, sizeof *own->crowded, (void *)&own->crowded);
}

// Particles that don't move are sorted once.
static ob_status enter(ob_run *run) {
    if (((const deposit *)run->problem)->move == DEPOSIT_STILL) {
        deposit_run_phases(run, (deposit_phase *const[]){count_phase, allot_phase, scatter_phase, NULL}, -1,
                           1);
        run->passes++;
    }
    return OB_OK;
}

static ob_status gather(ob_run *run, int64_t steps) {
    static deposit_phase *const still[] = {sum_phase, deposit_yield_phase, NULL};
    static deposit_phase *const moving[] = {count_phase, allot_phase,         scatter_phase,
                                            sum_phase,   deposit_yield_phase, NULL};
    return deposit_run_steps(run, ((const deposit *)run->problem)->move == DEPOSIT_STILL ? still : moving,
                             steps);
}

const ob_variant OB_VARIANTS[] = {{"gather", DEPOSIT_GATHER, gather, prepare, deposit_release, enter}, {0}};
