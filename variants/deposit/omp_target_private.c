#include "target_grid.h"
#include "team_grid.h"

// Standard OpenMP has only static team memory, which NVIDIA limits to 48 KiB, the runtime's own included.
enum { TEAM_WORDS = 11776 };

OB_INLINE void stream(deposit_team team, bool moves, int parts, const void *from, void *to,
                      const void *velocities, int64_t pairs) {
    team.moves = moves;
    team.parts = parts;
    deposit_team_stream(&team, from, to, velocities, pairs, omp_get_thread_num(), omp_get_num_threads());
}

static void launch_teams(const ob_run *run, deposit_private_step work) {
    const deposit_private *own = run->state;
    const deposit *d = run->problem;
    const int nx = (int)d->nx, ny = (int)d->ny, parts = own->parts, teams = work.teams;
    const bool wrap = d->boundary == DEPOSIT_WRAP, moves = d->move == DEPOSIT_MOVING;
    const int64_t pairs = work.pairs;
    const void *from = work.from, *velocities = own->data.velocities;
    void *to = work.to;
    uint64_t *charge = own->data.charge;
#pragma omp target teams device(run->device) is_device_ptr(from, to, velocities, charge) num_teams(teams)    \
    thread_limit(DEPOSIT_GRID_TEAM)
    {
        uint32_t words[TEAM_WORDS];
#pragma omp allocate(words) allocator(omp_pteam_mem_alloc) align(16)
#pragma omp parallel
        for (int number = omp_get_team_num(); number < teams; number += omp_get_num_teams()) {
            const deposit_team team = {words, charge, nx, ny, wrap, moves, parts, number, teams};
            deposit_team_clear(&team, omp_get_thread_num(), omp_get_num_threads());
#pragma omp barrier
            if (moves && parts == 1)
                stream(team, true, 1, from, to, velocities, pairs);
            else if (moves)
                stream(team, true, 2, from, to, velocities, pairs);
            else if (parts == 1)
                stream(team, false, 1, from, to, velocities, pairs);
            else
                stream(team, false, 2, from, to, velocities, pairs);
#pragma omp barrier
            deposit_team_flush(&team, omp_get_thread_num(), omp_get_num_threads());
#pragma omp barrier
        }
    }
}

static void launch_rest(const ob_run *run, deposit_private_step work, int64_t step) {
    const deposit_data *data = mirror_of(run);
    const ob_float2 *from = work.from;
    ob_float2 *to = work.to;
    const int64_t first = 2 * work.pairs, slots = work.slots;
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(data, from, to)
    for (int64_t slot = first; slot < slots; slot++)
        deposit_private_slot(data, from, to, slot, step, omp_get_team_num());
}

static ob_status prepare(ob_run *run) {
    OB_TRY(deposit_private_open(run, TEAM_WORDS));
    ((deposit_private *)run->state)->most_teams = run->multiprocessors;
    return put_on_device(run, sizeof(deposit_private));
}

static ob_status private_grids(ob_run *run, int64_t steps) {
    for (int64_t step = run->steps_done; step < run->steps_done + steps; step++) {
        const deposit_private_step work = deposit_private_next(run, step);
        launch_births(run, step);
        if (work.teams)
            launch_teams(run, work);
        if (work.slots > 2 * work.pairs)
            launch_rest(run, work, step);
        launch_yield(run, step, false);
        deposit_stepped(run, 1, 1 + (work.teams > 0) + (work.slots > 2 * work.pairs));
    }
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {
    {"private", DEPOSIT_PRIVATE, private_grids, prepare, deposit_release},
    {0},
};
