// Tiles relaxed to rest in team memory, nearest first. One resident kernel does whole solves.
#include <string.h>

#include "column.h"
#include "mask/sweeps.h"
#include "owners.h"

typedef struct tiles_job {
    frontier_shape s;
    frontier_data d;
    frontier_ledger *ledger;
    int64_t steps;
} tiles_job;

// A thread of a GPU has one lane, and keeps its run in registers. Elsewhere it may have them all.
#ifdef OB_IN_PTX
enum { RUNS_HELD = 1 };
#else
enum { RUNS_HELD = FRONTIER_LANES };
#endif

// A pass over the volume has this many loads in flight for each thread.
enum { AT_ONCE = 8 };

OB_INLINE int64_t voxels_of(const tiles_job *j) {
    return j->s.t.length[0] * j->s.t.length[1] * j->s.t.length[2];
}

OB_INLINE void start_from_seeds(const tiles_job *j, frontier_owners owners, ob_team team) {
    const int64_t voxels = voxels_of(j), stride = ob_team_stride(team);
    uint32_t labels = 0;
    for (int64_t first = ob_team_first(team); first < voxels; first += AT_ONCE * stride) {
        uint16_t seed[AT_ONCE];
        uint32_t seeded = 0;
        FRONTIER_EACH(i, 0, AT_ONCE, true)
            seed[i] = first + i * stride < voxels ? j->d.seeds[first + i * stride] : 0;
        FRONTIER_EACH(i, 0, AT_ONCE, first + i * stride < voxels) {
            j->d.keys[first + i * stride] = frontier_seed_key(seed[i]);
            seeded |= (uint32_t)(seed[i] != 0) << i;
            labels |= seed[i];
        }
        for (; seeded; seeded &= seeded - 1)
            frontier_wake_seed(owners,
                               frontier_tile_holding(&j->s.t, first + ob_lowest_bit(seeded) * stride));
    }
    if (labels)
        ob_atomic_or64(&j->ledger->labels, labels);
}

OB_INLINE void write_labels(const tiles_job *j, ob_team team) {
    const int64_t voxels = voxels_of(j), stride = ob_team_stride(team);
    for (int64_t first = ob_team_first(team); first < voxels; first += AT_ONCE * stride) {
        uint16_t label[AT_ONCE];
        FRONTIER_EACH(i, 0, AT_ONCE, true)
            label[i] = first + i * stride < voxels ? (uint16_t)j->d.keys[first + i * stride] : 0;
        FRONTIER_EACH(i, 0, AT_ONCE, first + i * stride < voxels)
            j->d.labels[first + i * stride] = label[i];
    }
}

// Loads the tile, relaxes it to rest, stores it, and works out its offers.
OB_INLINE void visit_tile(const tiles_job *j, frontier_kind kind, ob_team team, frontier_window w,
                          frontier_tile *tile) {
    const frontier_shape *s = &j->s;
    for (int first = 0; first < s->loads; first += team.threads)
        frontier_tile_load(s, kind, w, &j->d, tile, (uint32_t)(first + team.thread));
    ob_team_barrier();
    frontier_run runs[RUNS_HELD];
    OB_EACH_LANE(lane, team, FRONTIER_LANES)
        frontier_begin_run(s, kind, w, tile, frontier_start_of(s, kind, lane), &runs[lane % RUNS_HELD]);
    bool fell;
    do {
        fell = false;
        OB_EACH_LANE(lane, team, FRONTIER_LANES)
            fell |=
                frontier_relax_run(s, kind, tile, frontier_start_of(s, kind, lane), &runs[lane % RUNS_HELD]);
    } while (ob_team_any(team, fell));
    OB_EACH_LANE(lane, team, FRONTIER_LANES) {
        const frontier_run *run = &runs[lane % RUNS_HELD];
        if (!run->fallen)
            continue;
        const frontier_start at = frontier_start_of(s, kind, ob_afresh(lane));
        frontier_store_run(s, kind, w, &tile->visit, j->d.keys, at, run);
        frontier_offer_run(s, kind, tile, at, run);
    }
}

// The last warp passes on a visit's offers while the first takes the next tile.
OB_INLINE void visit_tiles(const tiles_job *j, frontier_kind kind, frontier_owners owners, ob_team team,
                           frontier_tile *tile) {
    enum { FIRST_PASSING = FRONTIER_LANES - FRONTIER_SHARES };
    const frontier_window w = frontier_window_of(&j->s.t, (uint32_t)j->ledger->labels);
    uint32_t visits = 0;
    for (; ob_team_any(team, team.thread < OB_WARP && frontier_take(owners, &j->s, team, &tile->visit));
         visits++) {
        team.thread = ob_afresh(team.thread);
        visit_tile(j, kind, team, w, tile);
        const uint32_t visited = tile->visit.tile;
        const uint64_t base = tile->visit.base;
        ob_team_barrier();
        OB_EACH_LANE(lane, team, FRONTIER_LANES)
            if (lane >= FIRST_PASSING)
                frontier_pass_on(owners, &j->s, w, tile, visited, base, lane - FIRST_PASSING);
    }
    if (team.thread == 0)
        ob_atomic_accumulate64(&j->ledger->visits, visits);
}

OB_INLINE void solve_steps(const tiles_job *j, frontier_kind kind, ob_team team, frontier_tile *tile) {
    const frontier_owners owners = frontier_owners_of(j->ledger, frontier_tiles(&j->s.t), team);
    if (ob_team_first(team) == 0)
        j->ledger->visits = 0;
    for (int number = team.thread; number < FRONTIER_MOVES; number += team.threads)
        tile->offers[number] = UINT32_MAX;
    if (team.thread == 0)
        tile->later = UINT32_MAX;
    for (int64_t step = 0; step < j->steps; step++) {
        frontier_clear_offers(owners, team);
        ob_teams_barrier(team);
        start_from_seeds(j, owners, team);
        ob_teams_barrier(team);
        visit_tiles(j, kind, owners, team, tile);
        ob_teams_barrier(team);
        write_labels(j, team);
    }
}

// Each neighbourhood has a kernel, with as many teams on a multiprocessor as its weights leave room for.
enum { MOST_TEAMS_EACH = 6 };
#define TILES_KERNEL(name, reach, flat, teams_each)                                                          \
    OB_RESIDENT_KERNEL(name##_kernel, tiles_job, frontier_tile, FRONTIER_LANES,                              \
                       teams_each)(const tiles_job *j, ob_team team, frontier_tile *tile) {                  \
        const frontier_kind kind = {reach, flat};                                                            \
        solve_steps(j, kind, team, tile);                                                                    \
    }                                                                                                        \
    static ob_status name(ob_run *run, tiles_job j) {                                                        \
        return name##_kernel(run, ob_min(run->multiprocessors * (teams_each), frontier_tiles(&j.s.t)), j);   \
    }
TILES_KERNEL(solve_4, 1, true, 4)
TILES_KERNEL(solve_8, 2, true, 4)
TILES_KERNEL(solve_6, 1, false, MOST_TEAMS_EACH)
TILES_KERNEL(solve_18, 2, false, 4)
TILES_KERNEL(solve_26, 3, false, 3)

static ob_status prepare(ob_run *run) {
    if (!frontier_fits_tiles(run))
        return frontier_prepare_mask(run);
    const frontier_tiling t = frontier_shape_of(frontier_of(run)).t;
    OB_TRY(frontier_require_countable(&t));
    const uint32_t tiles = frontier_tiles(&t);
    return ob_scratch(run,
                      frontier_ledger_bytes(tiles, ob_min(tiles, run->multiprocessors * MOST_TEAMS_EACH)),
                      &run->state);
}

static ob_status solve(ob_run *run, int64_t steps) {
    if (!frontier_fits_tiles(run))
        return frontier_solve_on_gpu(run, steps, frontier_sweep_mask);
    const frontier_kind kind = frontier_kind_of(frontier_of(run));
    const tiles_job j = {frontier_shape_of(frontier_of(run)), frontier_data_of(run),
                         (frontier_ledger *)run->state, steps};
    run->passes += steps;
    if (kind.flat)
        OB_TRY((kind.reach == 1 ? solve_4 : solve_8)(run, j));
    else
        OB_TRY((kind.reach == 1 ? solve_6 : kind.reach == 2 ? solve_18 : solve_26)(run, j));
    uint64_t visits = 0;
    OB_TRY(ob_gpu_read(run, &visits, &((frontier_ledger *)run->state)->visits, sizeof visits));
    frontier_book_visits(run, &j.s.t, (double)visits);
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {
    {.strategy = "tiles", .summary = FRONTIER_TILES, .step = solve, .prepare = prepare, .solves = true}, {0}};
