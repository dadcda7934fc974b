// The GPU's `private`: each team streams its share of the particles into a grid in team memory.
//
// Team memory adds only 32-bit integers natively, so an addition that wraps carries into the 64-bit grid.
// A grid that doesn't fit is split in two parts, the even rows and the odd. Each particle touches one row of
// each, so two teams read the same particles, the second from cache, and each makes half the additions.
#ifndef DEPOSIT_TEAM_GRID_H
#define DEPOSIT_TEAM_GRID_H

#include "common.h"
#include "pairs.h"

enum { DEPOSIT_GRID_TEAM = 1024 };
enum { DEPOSIT_STILL_LOADS = 8 };  // that a thread has in flight
enum { DEPOSIT_MOVING_LOADS = 2 }; // of positions, and as many of velocities

typedef struct deposit_private {
    deposit_data data;
    int parts;        // 1 or 2, or 0 if even half the grid doesn't fit in team memory
    int most_teams;   // that the GPU runs at once
    ob_float2 *spare; // with two parts, particles can't move in place
} deposit_private;

OB_INLINE int deposit_team_words(int nx, int ny, int parts) {
    return (ny / parts + 1) * nx + 1;
}

// Without team memory, teams take turns with as many grids as a GPU's cache holds.
static inline ob_status deposit_private_open(ob_run *run, int team_words) {
    const deposit *d = (const deposit *)run->problem;
    int parts = 0;
    for (int tried = 2; tried > 0; tried--)
        if (deposit_team_words((int)d->nx, (int)d->ny, tried) <= team_words)
            parts = tried;
    const int64_t cached_nodes = ob_min(3 << 20, d->capacity);
    OB_TRY(deposit_open(run, sizeof(deposit_private),
                        parts ? 1 : (int)ob_clamp(cached_nodes / deposit_nodes(d), 1, 64)));
    deposit_private *own = (deposit_private *)run->state;
    own->parts = parts;
    if (parts == 2 && d->move == DEPOSIT_MOVING)
        OB_TRY(deposit_allocate(run, (size_t)d->capacity, sizeof(ob_float2), (void *)&own->spare));
    return OB_OK;
}

// What one step's kernels do: teams take the pairs, and the slots from 2 × pairs on go to the global grids.
typedef struct deposit_private_step {
    const ob_float2 *from;
    ob_float2 *to;
    int64_t pairs, slots;
    int teams;
} deposit_private_step;

static inline deposit_private_step deposit_private_next(ob_run *run, int64_t step) {
    deposit_private *own = (deposit_private *)run->state;
    ob_float2 *from = (ob_float2 *)run->buffers[DEPOSIT_POSITIONS];
    const int64_t pairs = own->parts ? deposit_slots(&own->data.d, step) / 2 : 0;
    const int64_t groups =
        ob_min(ob_pieces(pairs, 2 * DEPOSIT_GRID_TEAM), ob_max(own->most_teams / ob_max(own->parts, 1), 1));
    const deposit_private_step next = {from, own->spare ? own->spare : from, pairs,
                                       deposit_slots(&own->data.d, step + 1), (int)groups * own->parts};
    if (own->spare) {
        run->buffers[DEPOSIT_POSITIONS] = own->spare;
        own->spare = from;
    }
    return next;
}

OB_INLINE void deposit_private_slot(const deposit_data *data, const ob_float2 *from, ob_float2 *to,
                                    int64_t slot, int64_t step, int team) {
    deposit_add(data->charge + team % data->copies * deposit_padded_nodes(&data->d), (int)data->d.nx,
                deposit_advance(data, from, to, slot, step), DEPOSIT_SHARED);
}

// `parts` and `moves` should be constants where this is made.
typedef struct deposit_team {
    uint32_t *words;
    uint64_t *charge;
    int nx, ny;
    bool wrap, moves;
    int parts, number, teams;
} deposit_team;

OB_INLINE uint64_t *deposit_team_node(const deposit_team *t, uint32_t word) {
    const uint32_t rows_between = t->parts == 1 ? 0 : word / (uint32_t)t->nx + (uint32_t)t->number % 2;
    return &t->charge[word + rows_between * (uint32_t)t->nx];
}

OB_INLINE void deposit_team_clear(const deposit_team *t, int thread, int threads) {
    for (int word = thread; word < deposit_team_words(t->nx, t->ny, t->parts); word += threads)
        t->words[word] = 0;
}

OB_INLINE void deposit_team_add(const deposit_team *t, ob_float2 at) {
    deposit_cloud cloud = deposit_cloud_at(at);
    const uint32_t nx = (uint32_t)t->nx;
    uint32_t first = deposit_whole(fmaf(cloud.cell.y, (float)t->nx, cloud.cell.x));
    if (t->parts == 2) {
        const uint32_t row = deposit_whole(cloud.cell.y), upper = (row ^ (uint32_t)t->number) & 1;
        first = (row + upper) / 2 * nx + deposit_whole(cloud.cell.x);
        cloud.weights[0] = upper ? cloud.weights[2] : cloud.weights[0];
        cloud.weights[1] = upper ? cloud.weights[3] : cloud.weights[1];
    }
    const uint32_t corners = t->parts == 2 ? 2 : 4;
    uint32_t before[4] = {0}, most = 0;
    OB_UNROLL
    for (uint32_t i = 0; i < 4; i++)
        if (i < corners) {
            before[i] = ob_atomic_add(&t->words[first + i / 2 * nx] + i % 2, cloud.weights[i]);
            most = before[i] > most ? before[i] : most;
        }
    if (__builtin_expect(most <= UINT32_MAX - DEPOSIT_UNIT, 1))
        return;
    OB_UNROLL
    for (uint32_t i = 0; i < 4; i++)
        if (before[i] + cloud.weights[i] < before[i])
            ob_atomic_add64(deposit_team_node(t, first + i / 2 * nx + i % 2), UINT64_C(1) << 32);
}

// Takes `count` pairs, `stride` apart. One test for all keeps the boundary's rare branch from coming between
// the loads. Of two teams with the same particles, the second stores them.
OB_INLINE void deposit_team_pairs(const deposit_team *t, const deposit_pair *from, deposit_pair *to,
                                  const deposit_pair *velocities, int64_t pair, int count, int stride) {
    const deposit_box box = {(float)(t->nx - 1), (float)(t->ny - 1), t->wrap};
    ob_float2 at[2 * DEPOSIT_STILL_LOADS];
    bool inside = true;
    OB_UNROLL
    for (int i = 0; i < count; i++) {
        const int64_t index = pair + i * stride;
        const deposit_pair both = t->moves ? deposit_pair_sum(from[index], velocities[index]) : from[index];
        at[2 * i] = deposit_half(both, 0);
        at[2 * i + 1] = deposit_half(both, 1);
        inside &= deposit_inside(box, at[2 * i]);
        inside &= deposit_inside(box, at[2 * i + 1]);
    }
    if (t->moves && !inside) {
        OB_UNROLL
        for (int i = 0; i < 2 * count; i++)
            at[i] = deposit_bound(box, at[i]);
    }
    OB_UNROLL
    for (int i = 0; i < count; i++) {
        const deposit_pair both = {at[2 * i].x, at[2 * i].y, at[2 * i + 1].x, at[2 * i + 1].y};
        if (t->moves && (t->parts == 1 || t->number % 2))
            to[pair + i * stride] = both;
    }
    OB_UNROLL
    for (int i = 0; i < 2 * count; i++)
        if (!t->moves || at[i].x != DEPOSIT_GONE)
            deposit_team_add(t, at[i]);
}

OB_INLINE void deposit_team_stream(const deposit_team *t, const deposit_pair *from, deposit_pair *to,
                                   const deposit_pair *velocities, int64_t pairs, int thread, int threads) {
    const int loads = t->moves ? +DEPOSIT_MOVING_LOADS : +DEPOSIT_STILL_LOADS;
    const int stride = t->teams / t->parts * threads;
    int64_t pair = t->number / t->parts * threads + thread;
    for (; pair + (loads - 1) * stride < pairs; pair += loads * stride)
        deposit_team_pairs(t, from, to, velocities, pair, loads, stride);
    for (; pair < pairs; pair += stride)
        deposit_team_pairs(t, from, to, velocities, pair, 1, stride);
}

OB_INLINE void deposit_team_flush(const deposit_team *t, int thread, int threads) {
    for (int word = thread; word < deposit_team_words(t->nx, t->ny, t->parts); word += threads)
        if (t->words[word])
            ob_atomic_add64(deposit_team_node(t, (uint32_t)word), t->words[word]);
}

#endif
