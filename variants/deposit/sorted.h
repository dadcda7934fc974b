// `gather`: a counting sort of the positions by cell, after which each node sums its four cells by itself.
// Cells are numbered like their first corners, and lie in any order, so no prefix sum is needed.
#ifndef DEPOSIT_SORTED_H
#define DEPOSIT_SORTED_H

#include "common.h"

typedef struct __attribute__((aligned(8))) deposit_cell {
    uint32_t first, count;
} deposit_cell;

typedef struct deposit_sort_tallies {
    uint32_t placed, crowded;
} deposit_sort_tallies;

typedef struct deposit_sorted {
    deposit_data data;
    ob_float2 *positions;
    deposit_cell *cells;
    uint32_t *counts; // for each cell, and on the CPU for each thread
    deposit_sort_tallies *tallies;
    uint32_t *ranks;   // on a GPU, each slot's in its cell
    uint32_t *crowded; // on a GPU, the nodes that get a team
} deposit_sorted;

static inline ob_status deposit_sorted_open(ob_run *run, size_t state_bytes, int counters, int copies) {
    OB_TRY(deposit_fits_32_bits((const deposit *)run->problem));
    OB_TRY(deposit_open(run, state_bytes, copies));
    deposit_sorted *s = (deposit_sorted *)run->state;
    const size_t cells = (size_t)deposit_nodes(&s->data.d);
    OB_TRY(deposit_allocate(run, (size_t)s->data.d.capacity, sizeof(ob_float2), (void *)&s->positions));
    OB_TRY(deposit_allocate(run, cells, sizeof(deposit_cell), (void *)&s->cells));
    OB_TRY(deposit_allocate(run, cells * (size_t)counters, sizeof(uint32_t), (void *)&s->counts));
    return deposit_allocate(run, 1, sizeof(deposit_sort_tallies), (void *)&s->tallies);
}

// The rest is the GPU's: a team for each node with more than DEPOSIT_CROWD particles, else a thread.
enum { DEPOSIT_CROWD = 512, DEPOSIT_GATHER_TEAM = 128, DEPOSIT_CELL_RUN = 8 };

// The cell that has `node` as this corner. At the start of a row that is the last of the row before, whose
// particles are all on the edge and give it nothing.
OB_INLINE deposit_cell deposit_cell_round(const deposit_sorted *s, int64_t node, int corner) {
    const int64_t cell = node - corner / 2 * s->data.d.nx - corner % 2;
    const deposit_cell none = {0, 0};
    return cell < 0 ? none : s->cells[cell];
}

// One lane's part of a node's charge.
OB_INLINE uint64_t deposit_gather(const deposit_sorted *s, int64_t node, uint32_t lane, uint32_t lanes) {
    uint64_t units = 0;
    OB_UNROLL
    for (int corner = 0; corner < 4; corner++) {
        const deposit_cell cell = deposit_cell_round(s, node, corner);
        const ob_float2 *positions = s->positions + cell.first;
        for (uint32_t i = lane; i < cell.count; i += lanes)
            units += deposit_cloud_at(positions[i]).weights[corner];
    }
    return units;
}

OB_INLINE void deposit_yield_gathered(const deposit_sorted *s, int64_t node, int64_t step, uint64_t units) {
    deposit_yield(s->data.grid, s->data.history, node, step, deposit_charge(units));
}

static inline int64_t deposit_most_crowded(const deposit *d) {
    return ob_clamp(4 * d->capacity / DEPOSIT_CROWD, 1, deposit_nodes(d));
}

static inline int deposit_gather_teams(const ob_run *run) {
    return (int)ob_min(deposit_most_crowded((const deposit *)run->problem), 64 * run->multiprocessors);
}

static inline ob_status deposit_sorted_open_gpu(ob_run *run) {
    OB_TRY(deposit_sorted_open(run, sizeof(deposit_sorted), 1, 0));
    deposit_sorted *s = (deposit_sorted *)run->state;
    OB_TRY(deposit_allocate(run, (size_t)s->data.d.capacity, sizeof(uint32_t), (void *)&s->ranks));
    return deposit_allocate(run, (size_t)deposit_most_crowded(&s->data.d), sizeof(uint32_t),
                            (void *)&s->crowded);
}

OB_INLINE bool deposit_is_crowded(const deposit_sorted *s, int64_t node) {
    uint32_t count = 0;
    for (int corner = 0; corner < 4; corner++)
        count += deposit_cell_round(s, node, corner).count;
    return count > DEPOSIT_CROWD;
}

OB_INLINE void deposit_yield_parts(const deposit_sorted *s, int64_t node, int64_t step, const uint64_t *parts,
                                   uint32_t lanes) {
    uint64_t units = 0;
    for (uint32_t lane = 0; lane < lanes; lane++)
        units += parts[lane];
    deposit_yield_gathered(s, node, step, units);
}

OB_INLINE void deposit_sort_clear(const deposit_sorted *s, int64_t cell) {
    s->counts[cell] = 0;
    if (cell == 0)
        s->tallies->placed = s->tallies->crowded = 0;
}

OB_INLINE void deposit_sort_count(const deposit_sorted *s, int64_t slot, int64_t step) {
    const ob_float2 at = deposit_advance(&s->data, s->data.positions, s->data.positions, slot, step);
    if (at.x != DEPOSIT_GONE)
        s->ranks[slot] = ob_atomic_add(&s->counts[deposit_node(at, 0, (int)s->data.d.nx)], 1);
}

// A run of cells takes its places together.
OB_INLINE void deposit_sort_allot(const deposit_sorted *s, int64_t run) {
    const int64_t begin = run * DEPOSIT_CELL_RUN,
                  end = ob_min(begin + DEPOSIT_CELL_RUN, deposit_nodes(&s->data.d));
    uint32_t total = 0;
    for (int64_t cell = begin; cell < end; cell++)
        total += s->counts[cell];
    deposit_cell next = {total ? ob_atomic_add(&s->tallies->placed, total) : 0, 0};
    for (int64_t cell = begin; cell < end; cell++) {
        next.first += next.count;
        next.count = s->counts[cell];
        s->cells[cell] = next;
    }
}

OB_INLINE void deposit_sort_scatter(const deposit_sorted *s, int64_t slot) {
    const ob_float2 at = s->data.positions[slot];
    if (at.x != DEPOSIT_GONE)
        s->positions[s->cells[deposit_node(at, 0, (int)s->data.d.nx)].first + s->ranks[slot]] = at;
}

OB_INLINE void deposit_sort_note_crowd(const deposit_sorted *s, int64_t node) {
    if (deposit_is_crowded(s, node))
        s->crowded[ob_atomic_add(&s->tallies->crowded, 1)] = (uint32_t)node;
}

#endif
