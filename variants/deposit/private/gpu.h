// Each team streams its share of the particles into a grid in team memory.
//
// Team memory adds only 32-bit integers natively, so an addition that wraps carries into the 64-bit grid.
// A grid that doesn't fit is split in two parts, the even rows and the odd. Each particle touches one row of
// each, so two teams read the same particles, the second from cache, and each makes half the additions.
#include "grid_gpu.h"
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
    deposit_data data;
    const ob_float2 *from;
    ob_float2 *to;
    int64_t step, pairs, slots;
    int teams, parts;
} deposit_private_step;

static inline deposit_private_step deposit_private_next(ob_run *run, int64_t step) {
    deposit_private *own = (deposit_private *)run->state;
    ob_float2 *from = (ob_float2 *)run->buffers[DEPOSIT_POSITIONS];
    const int64_t pairs = own->parts ? deposit_slots(&own->data.d, step) / 2 : 0;
    const int64_t groups =
        ob_min(ob_pieces(pairs, 2 * DEPOSIT_GRID_TEAM), ob_max(own->most_teams / ob_max(own->parts, 1), 1));
    const deposit_private_step next = {own->data,
                                       from,
                                       own->spare ? own->spare : from,
                                       step,
                                       pairs,
                                       deposit_slots(&own->data.d, step + 1),
                                       (int)groups * own->parts,
                                       own->parts};
    if (own->spare) {
        run->buffers[DEPOSIT_POSITIONS] = own->spare;
        own->spare = from;
    }
    return next;
}

OB_RANGE_KERNEL(add_rest, deposit_private_step, DEPOSIT_TEAM, 0)(const deposit_private_step *s, int64_t i) {
    const deposit_data *data = &s->data;
    const int copy = (int)(i / DEPOSIT_TEAM) % data->copies;
    deposit_add(data->charge + copy * deposit_padded_nodes(&data->d), (int)data->d.nx,
                deposit_advance(data, s->from, s->to, 2 * s->pairs + i, s->step), DEPOSIT_SHARED);
}

typedef struct deposit_team {
    uint32_t *words;
    uint64_t *charge;
    int nx, ny;
    bool wrap, moves;
    int parts, number;
} deposit_team;

OB_INLINE uint64_t *deposit_team_node(const deposit_team *t, uint32_t word) {
    const uint32_t rows_between = t->parts == 1 ? 0 : word / (uint32_t)t->nx + (uint32_t)t->number % 2;
    return &t->charge[word + rows_between * (uint32_t)t->nx];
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
            ob_atomic_accumulate64(deposit_team_node(t, first + i / 2 * nx + i % 2), UINT64_C(1) << 32);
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

// A team's whole work. `moves` and `parts` should be constants.
OB_INLINE void sum_in_team(const deposit_private_step *s, ob_team team, uint32_t *words, bool moves,
                           int parts) {
    const deposit *d = &s->data.d;
    const deposit_team t = {words, s->data.charge, (int)d->nx, (int)d->ny, d->boundary == DEPOSIT_WRAP,
                            moves, parts,          team.number};
    for (int word = team.thread; word < deposit_team_words(t.nx, t.ny, parts); word += team.threads)
        words[word] = 0;
    ob_team_barrier();

    const deposit_pair *from = (const deposit_pair *)s->from,
                       *velocities = (const deposit_pair *)s->data.velocities;
    const int loads = moves ? +DEPOSIT_MOVING_LOADS : +DEPOSIT_STILL_LOADS,
              stride = s->teams / parts * team.threads;
    int64_t pair = team.number / parts * team.threads + team.thread;
    for (; pair + (loads - 1) * stride < s->pairs; pair += loads * stride)
        deposit_team_pairs(&t, from, (deposit_pair *)s->to, velocities, pair, loads, stride);
    for (; pair < s->pairs; pair += stride)
        deposit_team_pairs(&t, from, (deposit_pair *)s->to, velocities, pair, 1, stride);
    ob_team_barrier();

    for (int word = team.thread; word < deposit_team_words(t.nx, t.ny, parts); word += team.threads)
        if (words[word])
            ob_atomic_accumulate64(deposit_team_node(&t, (uint32_t)word), words[word]);
}

// The backends differ in how much team memory they have, so these are the including file's.
static ob_status prepare(ob_run *run);
static ob_status launch_teams(ob_run *run, deposit_private_step s);

static ob_status advance(ob_run *run, int64_t steps) {
    for (int64_t step = run->steps_done; step < run->steps_done + steps; step++) {
        const deposit_private_step s = deposit_private_next(run, step);
        OB_TRY(deposit_bear_on_gpu(run, step));
        if (s.teams)
            OB_TRY(launch_teams(run, s));
        OB_TRY(add_rest(run, s.slots - 2 * s.pairs, s));
        OB_TRY(deposit_yield_on_gpu(run, step, false));
    }
    run->passes += steps;
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"private", DEPOSIT_PRIVATE, advance, prepare, deposit_release}, {0}};
