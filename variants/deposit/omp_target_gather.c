#include "target_grid.h"
#include "team_gather.h"

static void move_and_sort(ob_run *run, int64_t step) {
    const deposit_gathering *g = mirror_of(run);
    const int64_t cells = deposit_nodes(run->problem), slots = deposit_slots(run->problem, step + 1);
    const int64_t runs = ob_pieces(cells, DEPOSIT_CELL_RUN), items = ob_max(slots, cells);
    launch_births(run, step);
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(g)
    for (int64_t cell = 0; cell < cells; cell++)
        deposit_sort_clear(&g->sorted, cell);
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(g)
    for (int64_t slot = 0; slot < slots; slot++)
        deposit_sort_count(g, slot, step);
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(g)
    for (int64_t i = 0; i < runs; i++)
        deposit_sort_allot(&g->sorted, i);
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(g)
    for (int64_t i = 0; i < items; i++) {
        if (i < slots)
            deposit_sort_scatter(g, i);
        if (i < cells)
            deposit_sort_cut(g, i);
    }
    deposit_stepped(run, 1, 4);
}

static void launch_gathers(const ob_run *run, int64_t step) {
    const deposit_gathering *g = mirror_of(run);
    const int64_t nodes = deposit_nodes(run->problem);
    const int teams = deposit_gather_teams(run);
#pragma omp target teams device(run->device) is_device_ptr(g) num_teams(teams)                               \
    thread_limit(OB_TEAMS_OF(DEPOSIT_GATHER_TEAM, 1024))
    {
        deposit_piece_sums parts[DEPOSIT_GATHER_TEAM];
#pragma omp allocate(parts) allocator(omp_pteam_mem_alloc) align(16)
#pragma omp parallel
        for (uint32_t i = (uint32_t)omp_get_team_num(); i < g->sorted.tallies->pieces;
             i += (uint32_t)omp_get_num_teams()) {
            const uint32_t thread = (uint32_t)omp_get_thread_num(), threads = (uint32_t)omp_get_num_threads();
            deposit_sum_part(g, i, parts, thread, threads);
#pragma omp barrier
            deposit_sum_parts(g, i, parts, thread, threads);
#pragma omp barrier
        }
    }
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(g)
    for (int64_t node = 0; node < nodes; node++)
        deposit_gather_node(g, node, step);
}

static ob_status prepare(ob_run *run) {
    OB_TRY(deposit_gathering_open(run));
    return deposit_mirror(run, sizeof(deposit_gathering));
}

// Particles that don't move are sorted once.
static ob_status enter(ob_run *run) {
    if (((const deposit *)run->problem)->move == DEPOSIT_STILL)
        move_and_sort(run, 0);
    return OB_OK;
}

static ob_status gather(ob_run *run, int64_t steps) {
    for (int64_t step = run->steps_done; step < run->steps_done + steps; step++) {
        if (((const deposit *)run->problem)->move == DEPOSIT_MOVING)
            move_and_sort(run, step);
        launch_gathers(run, step);
    }
    deposit_stepped(run, steps, 2);
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {
    {"gather", DEPOSIT_GATHER, gather, prepare, deposit_release, enter},
    {0},
};
