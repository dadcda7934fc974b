#include "gpu.h"

// A team for every TASKS_TEAM items, so that the hardware evens out their cost.
static ob_status launch_items(ob_run *run, tasks_launch a) {
    const uint32_t items = a.s.items;
    const int teams = (int)ob_pieces(items, TASKS_TEAM);
    OB_PACK(a, 24);
    if (a.s.phase == TASKS_DETECT) {
#pragma omp target teams distribute parallel for device(run->device) num_teams(teams) thread_limit(TASKS_TEAM)
        for (uint32_t i = 0; i < items; i++) {
            OB_UNPACK(tasks_launch, own, 24);
            do_item(&own, TASKS_DETECT, i);
        }
    } else if (a.s.phase == TASKS_RUN) {
#pragma omp target teams distribute parallel for device(run->device) num_teams(teams) thread_limit(TASKS_TEAM)
        for (uint32_t i = 0; i < items; i++) {
            OB_UNPACK(tasks_launch, own, 24);
            do_item(&own, TASKS_RUN, i);
        }
    } else if (a.s.phase == TASKS_APPLY) {
#pragma omp target teams distribute parallel for device(run->device) num_teams(teams) thread_limit(TASKS_TEAM)
        for (uint32_t i = 0; i < items; i++) {
            OB_UNPACK(tasks_launch, own, 24);
            do_item(&own, TASKS_APPLY, i);
        }
    } else {
#pragma omp target teams distribute parallel for device(run->device) num_teams(teams) thread_limit(TASKS_TEAM)
        for (uint32_t i = 0; i < items; i++) {
            OB_UNPACK(tasks_launch, own, 24);
            do_item(&own, TASKS_GENERATE, i);
        }
    }
    return ob_launched(run);
}
