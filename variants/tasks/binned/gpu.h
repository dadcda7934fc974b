#include "bins.h"
#include "driver.h"

#include <offbench/launch_gpu.h>

enum { STRETCH = 8192 }; // what one team groups: enough that few warps straddle two kinds

typedef uint32_t kind_bins[TASKS_KINDS];

OB_TEAM_KERNEL(bin_stretches, tasks_solver, kind_bins, 1024, 0)(const tasks_solver *s, ob_team team,
                                                                kind_bins *bins) {
    const uint32_t begin = (uint32_t)team.number * STRETCH, end = (uint32_t)ob_min(begin + STRETCH, s->items);
    for (int kind = team.thread; kind < TASKS_KINDS; kind += team.threads)
        (*bins)[kind] = 0;
    ob_team_barrier();
    for (uint32_t i = begin + (uint32_t)team.thread; i < end; i += (uint32_t)team.threads)
        ob_atomic_add(&(*bins)[s->tasks[i].kind], 1);
    ob_team_barrier();
    if (team.thread == 0)
        tasks_bins_open(*bins, begin);
    ob_team_barrier();
    for (uint32_t i = begin + (uint32_t)team.thread; i < end; i += (uint32_t)team.threads)
        s->next[ob_atomic_add(&(*bins)[s->tasks[i].kind], 1)] = s->tasks[i];
}

static ob_status launch_phase(ob_run *run, tasks_launch a) {
    return a.s.phase == TASKS_BIN ? bin_stretches(run, ob_pieces(a.s.items, STRETCH), a.s)
                                  : tasks_launch_phase(run, a);
}

static ob_status prepare(ob_run *run) {
    return tasks_driver_prepare(run, TASKS_BINNED, launch_phase, tasks_launch_recolour);
}

const ob_variant OB_VARIANTS[] = {{.strategy = "binned",
                                   .summary = TASKS_BINNED_SUMMARY,
                                   .step = tasks_driver_solve,
                                   .prepare = prepare,
                                   .release = tasks_release,
                                   .enter = tasks_relocate,
                                   .uses_pool = true},
                                  {0}};
