// The OpenMP target variants that follow the pointers: a region for each phase, a thread for each item.
#include "bins.h"
#include "locks.h"
#include "target_relocate.h"

#include <omp.h>

static void launch_bins(const ob_run *run, const tasks_task *tasks, tasks_task *next, uint32_t items) {
    const int stretches = (int)ob_pieces(items, TASKS_BIN_STRETCH);
#pragma omp target teams device(run->device) is_device_ptr(tasks, next) num_teams(stretches)                 \
    thread_limit(TASKS_BIN_TEAM)
    {
        uint32_t bins[TASKS_KINDS];
#pragma omp allocate(bins) allocator(omp_pteam_mem_alloc)
#pragma omp parallel
        for (int stretch = omp_get_team_num(); stretch < stretches; stretch += omp_get_num_teams()) {
            const uint32_t thread = (uint32_t)omp_get_thread_num(), threads = (uint32_t)omp_get_num_threads();
            const uint32_t begin = (uint32_t)stretch * TASKS_BIN_STRETCH;
            const uint32_t end = (uint32_t)ob_min(begin + TASKS_BIN_STRETCH, items);
            for (uint32_t kind = thread; kind < TASKS_KINDS; kind += threads)
                bins[kind] = 0;
#pragma omp barrier
            for (uint32_t i = begin + thread; i < end; i += threads)
                ob_atomic_add(&bins[tasks[i].kind], 1);
#pragma omp barrier
            if (thread == 0)
                tasks_bins_open(bins, begin);
#pragma omp barrier
            for (uint32_t i = begin + thread; i < end; i += threads)
                next[ob_atomic_add(&bins[tasks[i].kind], 1)] = tasks[i];
#pragma omp barrier
        }
    }
}

// Only scalars reach a region without a copy of their own, so structs are put together inside.
#define VIEW (&(const tasks_view){nodes, false})
#define RULES (&(const tasks_rules){seed, round, palette, kinds})
#define LIST (&(tasks_list){next, &tally->listed})

static ob_status launch_phase(const ob_run *run, const tasks_solver *s, tasks_tally *tally) {
    tasks_node *nodes = tasks_nodes_in(run->buffers[TASKS_GRAPH]);
    uint16_t *colours = run->buffers[TASKS_COLOURS];
    tasks_task *tasks = s->tasks, *next = s->next;
    const uint64_t seed = s->rules.seed;
    const uint32_t round = s->rules.round, palette = s->rules.palette, kinds = s->rules.kinds;
    const uint32_t items = s->items;
    const int device = run->device, teams = teams_for(items);
    if (s->phase == TASKS_START) {
#pragma omp target teams distribute parallel for device(device) is_device_ptr(nodes)
        for (uint32_t i = 0; i < items; i++)
            tasks_start(VIEW, RULES, i);
    } else if (s->phase == TASKS_DETECT) {
#pragma omp target teams distribute parallel for device(device) num_teams(teams) thread_limit(TASKS_TEAM)    \
    is_device_ptr(nodes, next, tally)
        for (uint32_t i = 0; i < items; i++)
            tasks_do(VIEW, RULES, TASKS_DETECT, NULL, i, LIST);
    } else if (s->phase == TASKS_BIN) {
        launch_bins(run, tasks, next, items);
    } else if (s->phase == TASKS_RUN && s->strategy == TASKS_LOCKED) {
#pragma omp target teams distribute parallel for device(device) num_teams(teams) thread_limit(TASKS_TEAM)    \
    is_device_ptr(nodes, tasks, tally)
        for (uint32_t i = 0; i < items; i++)
            if (!tasks_run_locked(nodes, RULES, &tasks[i]))
                ob_atomic_add(&tally->refused, 1);
    } else if (s->phase == TASKS_RUN) {
#pragma omp target teams distribute parallel for device(device) num_teams(teams) thread_limit(TASKS_TEAM)    \
    is_device_ptr(nodes, tasks)
        for (uint32_t i = 0; i < items; i++)
            tasks_do(VIEW, RULES, TASKS_RUN, tasks, i, NULL);
    } else if (s->phase == TASKS_APPLY) {
#pragma omp target teams distribute parallel for device(device) num_teams(teams) thread_limit(TASKS_TEAM)    \
    is_device_ptr(nodes, tasks)
        for (uint32_t i = 0; i < items; i++)
            tasks_do(VIEW, RULES, TASKS_APPLY, tasks, i, NULL);
    } else if (s->phase == TASKS_GENERATE) {
#pragma omp target teams distribute parallel for device(device) num_teams(teams) thread_limit(TASKS_TEAM)    \
    is_device_ptr(nodes, tasks, next, tally)
        for (uint32_t i = 0; i < items; i++)
            tasks_do(VIEW, RULES, TASKS_GENERATE, tasks, i, LIST);
    } else {
#pragma omp target teams distribute parallel for device(device) is_device_ptr(nodes, colours)
        for (uint32_t i = 0; i < items; i++)
            colours[i] = (uint16_t)nodes[i].colour;
    }
    return OB_OK;
}

static ob_status recolour(const ob_run *run, const tasks_task *tasks, uint32_t count) {
    tasks_node *nodes = tasks_nodes_in(run->buffers[TASKS_GRAPH]);
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(nodes, tasks)
    for (uint32_t i = 0; i < count; i++)
        if (tasks[i].colour != TASKS_NONE)
            nodes[tasks[i].node].colour = tasks[i].colour;
    return OB_OK;
}

static ob_status prepare_plain(ob_run *run) {
    return tasks_driver_prepare(run, TASKS_PLAIN, (tasks_kernels){launch_phase, recolour});
}
static ob_status prepare_binned(ob_run *run) {
    return tasks_driver_prepare(run, TASKS_BINNED, (tasks_kernels){launch_phase, recolour});
}
static ob_status prepare_locked(ob_run *run) {
    return tasks_driver_prepare(run, TASKS_LOCKED, (tasks_kernels){launch_phase, recolour});
}

const ob_variant OB_VARIANTS[] = {
    {"plain", TASKS_PLAIN_SUMMARY, .step = tasks_driver_solve, .prepare = prepare_plain,
     .release = tasks_release, .enter = relocate, .uses_pool = true},
    {"binned", TASKS_BINNED_SUMMARY, .step = tasks_driver_solve, .prepare = prepare_binned,
     .release = tasks_release, .enter = relocate, .uses_pool = true},
    {"locked", TASKS_LOCKED_SUMMARY, .step = tasks_driver_solve, .prepare = prepare_locked,
     .release = tasks_release, .enter = relocate, .accuracy = OB_REORDERED, .unranked = true},
    {0},
};
