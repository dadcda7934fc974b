// The GPU's `gather`. A crowded cell is cut into pieces, and a team sums each piece for all four corners. A
// thread for each node then gathers those sums, and the particles of its other cells.
#ifndef DEPOSIT_TEAM_GATHER_H
#define DEPOSIT_TEAM_GATHER_H

#include "pairs.h"
#include "sorted.h"

enum { DEPOSIT_CROWD = 128, DEPOSIT_PIECE = 4096, DEPOSIT_MOST_PIECES = 1024 }; // of one cell
enum { DEPOSIT_GATHER_TEAM = 128, DEPOSIT_GATHER_LOADS = 8, DEPOSIT_CELL_RUN = 8 };

typedef struct deposit_piece_sums {
    uint64_t units[4];
} deposit_piece_sums;

// Once the cells have their places, a crowded cell's count becomes the number of its first piece.
typedef struct deposit_gathering {
    deposit_sorted sorted;
    uint32_t *ranks; // each slot's in its cell
    deposit_cell *pieces;
    deposit_piece_sums *sums; // of each piece
} deposit_gathering;

static inline int64_t deposit_most_pieces(const deposit *d) {
    return ob_clamp(d->capacity / DEPOSIT_CROWD, 1, deposit_nodes(d) + d->capacity / DEPOSIT_PIECE);
}

static inline int deposit_gather_teams(const ob_run *run) {
    return (int)ob_min(deposit_most_pieces((const deposit *)run->problem), 64 * run->multiprocessors);
}

static inline ob_status deposit_gathering_open(ob_run *run) {
    OB_TRY(deposit_sorted_open(run, sizeof(deposit_gathering), 1, 0));
    deposit_gathering *g = (deposit_gathering *)run->state;
    const deposit *d = &g->sorted.data.d;
    OB_TRY(deposit_allocate(run, (size_t)d->capacity, sizeof(uint32_t), (void *)&g->ranks));
    OB_TRY(deposit_allocate(run, (size_t)deposit_most_pieces(d), sizeof(deposit_cell), (void *)&g->pieces));
    return deposit_allocate(run, (size_t)deposit_most_pieces(d), sizeof(deposit_piece_sums),
                            (void *)&g->sums);
}

OB_INLINE void deposit_sort_clear(const deposit_sorted *s, int64_t cell) {
    s->counts[cell] = 0;
    if (cell == 0)
        s->tallies->placed = s->tallies->pieces = 0;
}

OB_INLINE void deposit_sort_count(const deposit_gathering *g, int64_t slot, int64_t step) {
    const deposit_data *data = &g->sorted.data;
    const ob_float2 at = deposit_advance(data, data->positions, data->positions, slot, step);
    if (at.x != DEPOSIT_GONE)
        g->ranks[slot] = ob_atomic_add(&g->sorted.counts[deposit_node(at, 0, (int)data->d.nx)], 1);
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

OB_INLINE void deposit_sort_scatter(const deposit_gathering *g, int64_t slot) {
    const deposit_sorted *s = &g->sorted;
    const ob_float2 at = s->data.positions[slot];
    if (at.x != DEPOSIT_GONE)
        s->positions[s->cells[deposit_node(at, 0, (int)s->data.d.nx)].first + g->ranks[slot]] = at;
}

OB_INLINE uint32_t deposit_pieces_of(deposit_cell cell) {
    const uint32_t pieces = (cell.count + DEPOSIT_PIECE - 1) / DEPOSIT_PIECE;
    return cell.count <= DEPOSIT_CROWD ? 0 : pieces < DEPOSIT_MOST_PIECES ? pieces : +DEPOSIT_MOST_PIECES;
}

OB_INLINE void deposit_sort_cut(const deposit_gathering *g, int64_t cell) {
    deposit_cell rest = g->sorted.cells[cell];
    const uint32_t pieces = deposit_pieces_of(rest);
    if (pieces == 0)
        return;
    const uint32_t first = ob_atomic_add(&g->sorted.tallies->pieces, pieces);
    g->sorted.counts[cell] = first;
    for (uint32_t i = 0; i < pieces; i++) {
        const deposit_cell piece = {rest.first, rest.count / (pieces - i)};
        g->pieces[first + i] = piece;
        rest.first += piece.count;
        rest.count -= piece.count;
    }
}

// To all corners but the first, which gets what they leave. So a particle at the origin adds nothing.
OB_INLINE void deposit_sum_particles(const ob_float2 *at, int count, deposit_piece_sums *sums) {
    uint32_t units[4] = {0};
    OB_UNROLL
    for (int i = 0; i < count; i++) {
        const deposit_cloud cloud = deposit_cloud_at(at[i]);
        OB_UNROLL
        for (int corner = 1; corner < 4; corner++)
            units[corner] += cloud.weights[corner];
    }
    OB_UNROLL
    for (int corner = 1; corner < 4; corner++)
        sums->units[corner] += units[corner];
}

// One thread's part of a piece. The first also takes the particles at its ends that aren't in a whole pair.
OB_INLINE void deposit_sum_part(const deposit_gathering *g, uint32_t number, deposit_piece_sums *parts,
                                uint32_t thread, uint32_t threads) {
    const deposit_cell piece = g->pieces[number];
    const ob_float2 *positions = g->sorted.positions;
    const uint32_t end = piece.first + piece.count;
    deposit_piece_sums sums = {{0}};
    for (uint32_t first = (piece.first + 1) / 2 + thread; first < end / 2;
         first += DEPOSIT_GATHER_LOADS * threads) {
        const deposit_pair *pairs = (const deposit_pair *)positions + first, origin = {0, 0, 0, 0};
        ob_float2 at[2 * DEPOSIT_GATHER_LOADS];
        OB_UNROLL
        for (uint32_t i = 0; i < DEPOSIT_GATHER_LOADS; i++) {
            const deposit_pair both = i * threads < end / 2 - first ? pairs[i * threads] : origin;
            at[2 * i] = deposit_half(both, 0);
            at[2 * i + 1] = deposit_half(both, 1);
        }
        deposit_sum_particles(at, 2 * DEPOSIT_GATHER_LOADS, &sums);
    }
    if (thread == 0) {
        const ob_float2 origin = {0, 0};
        const ob_float2 ends[2] = {piece.first % 2 ? positions[piece.first] : origin,
                                   end % 2 ? positions[end - 1] : origin};
        deposit_sum_particles(ends, 2, &sums);
        sums.units[0] = (uint64_t)piece.count * DEPOSIT_UNIT;
    }
    sums.units[0] -= sums.units[1] + sums.units[2] + sums.units[3];
    parts[thread] = sums;
}

// After a barrier.
OB_INLINE void deposit_sum_parts(const deposit_gathering *g, uint32_t number, const deposit_piece_sums *parts,
                                 uint32_t thread, uint32_t threads) {
    for (uint32_t corner = thread; corner < 4; corner += threads) {
        uint64_t units = 0;
        for (uint32_t part = 0; part < threads; part++)
            units += parts[part].units[corner];
        g->sums[number].units[corner] = units;
    }
}

// At the start of a row, the cell to the left is the last of the row before, whose particles are all on the
// edge and give it nothing.
OB_INLINE void deposit_gather_node(const deposit_gathering *g, int64_t node, int64_t step) {
    const deposit_sorted *s = &g->sorted;
    uint64_t units = 0;
    OB_UNROLL
    for (int corner = 0; corner < 4; corner++) {
        const int64_t number = node - corner / 2 * s->data.d.nx - corner % 2;
        const deposit_cell none = {0, 0}, cell = number < 0 ? none : s->cells[number];
        const uint32_t pieces = deposit_pieces_of(cell);
        for (uint32_t i = 0; i < pieces; i++)
            units += g->sums[s->counts[number] + i].units[corner];
        for (uint32_t i = 0; pieces == 0 && i < cell.count; i++)
            units += deposit_cloud_at(s->positions[cell.first + i]).weights[corner];
    }
    deposit_yield(s->data.grid, s->data.history, node, step, deposit_charge(units));
}

#endif
