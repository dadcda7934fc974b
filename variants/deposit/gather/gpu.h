// A crowded cell is cut into pieces, and a team sums each piece for all four corners. A
// thread for each node then gathers those sums, and the particles of its other cells.
#include "grid_gpu.h"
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
    int64_t step;
} deposit_gathering;

static inline int64_t deposit_most_pieces(const deposit *d) {
    return ob_clamp(d->capacity / DEPOSIT_CROWD, 1, deposit_nodes(d) + d->capacity / DEPOSIT_PIECE);
}

static ob_status prepare(ob_run *run) {
    OB_TRY(deposit_sorted_open(run, sizeof(deposit_gathering), 1, 0));
    deposit_gathering *g = (deposit_gathering *)run->state;
    const deposit *d = &g->sorted.data.d;
    OB_TRY(deposit_allocate(run, (size_t)d->capacity, sizeof(uint32_t), (void *)&g->ranks));
    OB_TRY(deposit_allocate(run, (size_t)deposit_most_pieces(d), sizeof(deposit_cell), (void *)&g->pieces));
    return deposit_allocate(run, (size_t)deposit_most_pieces(d), sizeof(deposit_piece_sums),
                            (void *)&g->sums);
}

OB_RANGE_KERNEL(clear_cells, deposit_gathering, DEPOSIT_TEAM, 0)(const deposit_gathering *g, int64_t cell) {
    const deposit_sorted *s = &g->sorted;
    s->counts[cell] = 0;
    if (cell == 0)
        s->tallies->placed = s->tallies->pieces = 0;
}

OB_RANGE_KERNEL(count_slots, deposit_gathering, DEPOSIT_TEAM, 0)(const deposit_gathering *g, int64_t slot) {
    const deposit_data *data = &g->sorted.data;
    const ob_float2 at = deposit_advance(data, data->positions, data->positions, slot, g->step);
    if (at.x != DEPOSIT_GONE)
        g->ranks[slot] = ob_atomic_add(&g->sorted.counts[deposit_node(at, 0, (int)data->d.nx)], 1);
}

// A run of cells takes its places together.
OB_RANGE_KERNEL(allot_cells, deposit_gathering, DEPOSIT_TEAM, 0)(const deposit_gathering *g, int64_t number) {
    const deposit_sorted *s = &g->sorted;
    const int64_t begin = number * DEPOSIT_CELL_RUN,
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

OB_RANGE_KERNEL(scatter_and_cut, deposit_gathering, DEPOSIT_TEAM, 0)(const deposit_gathering *g, int64_t i) {
    if (i < deposit_slots(&g->sorted.data.d, g->step + 1))
        deposit_sort_scatter(g, i);
    if (i < deposit_nodes(&g->sorted.data.d))
        deposit_sort_cut(g, i);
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

typedef deposit_piece_sums team_parts[DEPOSIT_GATHER_TEAM];

// Unless it is told that eight teams will do, nvcc saves registers by waiting for one load after another.
OB_TEAM_KERNEL(sum_pieces, deposit_gathering, team_parts, DEPOSIT_GATHER_TEAM,
               8)(const deposit_gathering *g, ob_team team, team_parts *parts) {
    for (uint32_t piece = (uint32_t)team.number; piece < g->sorted.tallies->pieces;
         piece += (uint32_t)team.count) {
        deposit_sum_part(g, piece, *parts, (uint32_t)team.thread, (uint32_t)team.threads);
        ob_team_barrier();
        for (int corner = team.thread; corner < 4; corner += team.threads) {
            uint64_t units = 0;
            for (int part = 0; part < team.threads; part++)
                units += (*parts)[part].units[corner];
            g->sums[piece].units[corner] = units;
        }
        ob_team_barrier();
    }
}

// At the start of a row, the cell to the left is the last of the row before, whose particles are all on the
// edge and give it nothing.
OB_RANGE_KERNEL(gather_nodes, deposit_gathering, DEPOSIT_TEAM, 0)(const deposit_gathering *g, int64_t node) {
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
            units += deposit_cloud_at(deposit_load(s->positions + cell.first + i)).weights[corner];
    }
    deposit_yield(s->data.grid, s->data.history, node, g->step, deposit_charge(units));
}

static ob_status move_and_sort(ob_run *run, deposit_gathering g) {
    const int64_t cells = deposit_nodes(&g.sorted.data.d),
                  slots = deposit_slots(&g.sorted.data.d, g.step + 1);
    run->passes++;
    OB_TRY(deposit_bear_on_gpu(run, g.step));
    OB_TRY(clear_cells(run, cells, g));
    OB_TRY(count_slots(run, slots, g));
    OB_TRY(allot_cells(run, ob_pieces(cells, DEPOSIT_CELL_RUN), g));
    return scatter_and_cut(run, ob_max(slots, cells), g);
}

// Particles that don't move are sorted once.
static ob_status enter(ob_run *run) {
    const deposit_gathering *g = (const deposit_gathering *)run->state;
    return g->sorted.data.d.move == DEPOSIT_STILL ? move_and_sort(run, *g) : OB_OK;
}

static ob_status gather(ob_run *run, int64_t steps) {
    deposit_gathering g = *(const deposit_gathering *)run->state;
    const deposit *d = &g.sorted.data.d;
    for (g.step = run->steps_done; g.step < run->steps_done + steps; g.step++) {
        if (d->move == DEPOSIT_MOVING)
            OB_TRY(move_and_sort(run, g));
        OB_TRY(sum_pieces(run, ob_min(deposit_most_pieces(d), 64 * run->multiprocessors), g));
        OB_TRY(gather_nodes(run, deposit_nodes(d), g));
    }
    run->passes += steps;
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"gather", DEPOSIT_GATHER, gather, prepare, deposit_release, enter}, {0}};
