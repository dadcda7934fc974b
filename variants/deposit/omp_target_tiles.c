#include "target_grid.h"
#include "team_tiles.h"

static void launch_push(const ob_run *run, int64_t step) {
    const deposit_tiles *own = run->state, *t = mirror_of(run);
    const bool moves = own->data.d.move == DEPOSIT_MOVING;
    const uint32_t chunk_bits = own->chunk_bits;
    const int teams = deposit_push_teams(own);
    void *positions = own->positions;
    const void *velocities = own->velocities;
#pragma omp target teams device(run->device) is_device_ptr(t, positions, velocities) num_teams(teams)        \
    thread_limit(DEPOSIT_PUSH_TEAM)
    {
        deposit_push_memory memory;
#pragma omp allocate(memory) allocator(omp_pteam_mem_alloc) align(16)
#pragma omp parallel
        for (uint32_t number = (uint32_t)omp_get_team_num(); number < t->tallies->spans;
             number += (uint32_t)omp_get_num_teams()) {
            const uint32_t thread = (uint32_t)omp_get_thread_num(), threads = (uint32_t)omp_get_num_threads();
            const deposit_span span = deposit_span_at(t, step, number);
            deposit_push_clear(&memory, thread, threads);
#pragma omp barrier
            if (moves) {
                deposit_push_stream(&memory, &span, positions, velocities, chunk_bits, true, thread, threads);
#pragma omp barrier
                deposit_push_reserve(&memory, t, &span, thread);
#pragma omp barrier
                deposit_push_leavers(&memory, t, &span, thread, threads);
            } else {
                deposit_push_stream(&memory, &span, positions, velocities, chunk_bits, false, thread,
                                    threads);
            }
#pragma omp barrier
            deposit_push_flush(&memory, t, &span, thread, threads);
#pragma omp barrier
        }
    }
}

static void launch_newborn(const ob_run *run, int64_t step, int64_t births) {
    const deposit_tiles *t = mirror_of(run);
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(t)
    for (int64_t index = 0; index < births; index++)
        deposit_tiles_birth(t, step, index);
}

static void launch_route(const ob_run *run, int64_t step, int teams) {
    const deposit_tiles *t = mirror_of(run);
#pragma omp target teams device(run->device) is_device_ptr(t) num_teams(teams)                               \
    thread_limit(DEPOSIT_ROUTE_TEAM)
    {
        deposit_route_memory memory;
#pragma omp allocate(memory) allocator(omp_pteam_mem_alloc) align(16)
#pragma omp parallel
        {
            const uint32_t thread = (uint32_t)omp_get_thread_num(), team = (uint32_t)omp_get_team_num();
            if (team == 0 && thread == 0)
                deposit_tiles_turn(t);
            const uint32_t migrants = deposit_newborn(t, step) + t->tallies->leaving;
            for (uint32_t first = team * DEPOSIT_ROUTE_BATCH; first < migrants;
                 first += (uint32_t)omp_get_num_teams() * DEPOSIT_ROUTE_BATCH) {
                OB_UNROLL
                for (int phase = 0; phase < DEPOSIT_ROUTE_PHASES; phase++) {
                    deposit_route(&memory, t, phase, first, migrants, thread,
                                  (uint32_t)omp_get_num_threads());
#pragma omp barrier
                }
            }
        }
    }
}

static void settle(ob_run *run, int64_t step) {
    const deposit_tiles *own = run->state, *t = mirror_of(run);
    const int lanes = deposit_lanes(run, own->data.d.capacity);
    const uint32_t tiles = own->tiles;
    launch_route(run, step, (int)ob_pieces(lanes, DEPOSIT_ROUTE_TEAM));
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(t)
    for (uint32_t tile = 0; tile < tiles; tile++)
        deposit_tiles_resize(t, tile);
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(t)
    for (int lane = 0; lane < lanes; lane++)
        for (int64_t link = lane; link < (int64_t)t->tallies->spans * DEPOSIT_SPAN_LINKS; link += lanes)
            deposit_tiles_link(t, step, link);
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(t)
    for (int lane = 0; lane < lanes; lane++)
        for (int64_t migrant = lane; migrant < deposit_newborn(t, step) + t->tallies->leavers;
             migrant += lanes)
            deposit_tiles_append(t, step, migrant);
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(t)
    for (int lane = 0; lane < lanes; lane++)
        for (int64_t leaver = lane; leaver < t->tallies->leavers; leaver += lanes)
            deposit_tiles_fill(t, step, leaver);
    run->launches += 5;
}

static ob_status prepare(ob_run *run) {
    OB_TRY(deposit_tiles_open(run, sizeof(deposit_tiles)));
    return put_on_device(run, sizeof(deposit_tiles));
}

static ob_status enter(ob_run *run) {
    const deposit_tiles *own = run->state, *t = mirror_of(run);
    const uint32_t count = (uint32_t)ob_max(own->tiles, own->pool_chunks);
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(t)
    for (uint32_t index = 0; index < count; index++)
        deposit_tiles_clear(t, index);
    settle(run, -1);
    deposit_stepped(run, 1, 1);
    return OB_OK;
}

static ob_status tiles(ob_run *run, int64_t steps) {
    const deposit *d = run->problem;
    for (int64_t step = run->steps_done; step < run->steps_done + steps; step++) {
        launch_push(run, step);
        if (d->births)
            launch_newborn(run, step, d->births);
        launch_yield(run, step, false);
        if (d->move == DEPOSIT_MOVING)
            settle(run, step);
    }
    deposit_stepped(run, steps, d->births ? 3 : 2);
    return OB_OK;
}

static ob_status leave(ob_run *run) {
    const deposit_tiles *own = run->state, *t = mirror_of(run);
    if (own->data.d.move == DEPOSIT_STILL)
        return OB_OK;
    const uint32_t count = own->tiles;
    const int64_t step = run->steps_done;
    const int teams = deposit_push_teams(own);
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(t)
    for (uint32_t tile = 0; tile < count; tile++)
        deposit_tiles_allot(t, tile);
#pragma omp target teams device(run->device) is_device_ptr(t) num_teams(teams) thread_limit(DEPOSIT_PUSH_TEAM)
#pragma omp parallel
    deposit_tiles_unpack(t, step, (uint32_t)omp_get_team_num(), (uint32_t)omp_get_num_teams(),
                         (uint32_t)omp_get_thread_num(), (uint32_t)omp_get_num_threads());
    deposit_stepped(run, 1, 2);
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {
    {"tiles", DEPOSIT_TILES, tiles, prepare, deposit_release, enter, leave},
    {0},
};
