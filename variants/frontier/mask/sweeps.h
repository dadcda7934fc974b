// All of `mask` on the GPU, which `tiles` falls back on too.
#include "masks.h"

// Threads add their counts to a row of counters, since adds to one would queue up. The counters only grow.
enum { FRONTIER_COUNTERS = 32 };

OB_TEAM_KERNEL(update_marked, frontier_masks, char, FRONTIER_TEAM,
               FRONTIER_TEAMS_HELD)(const frontier_masks *m, ob_team team, OB_NO_MEMORY) {
    uint64_t active = 0;
    OB_EACH_ITEM(i, team, frontier_voxels(&m->v.f)) {
        if (!m->mask[i])
            continue;
        frontier_update_masked(m, i);
        active++;
    }
    if (active)
        ob_atomic_add64(&m->counters[team.thread % FRONTIER_COUNTERS], active);
}

static ob_status frontier_prepare_mask(ob_run *run) {
    return frontier_reserve(run, FRONTIER_MASK_BYTES, 0);
}

static ob_status frontier_sweep_mask(ob_run *run) {
    const int teams = frontier_teams(run, frontier_voxels_of(run));
    int64_t counters[FRONTIER_COUNTERS];
    OB_TRY(frontier_mark_seeds(run, teams, frontier_masks_for(run, 0)));
    OB_TRY(ob_gpu_zero(run, run->state, sizeof counters));
    for (int64_t sweep = 0, before = 0, active = 1; active > 0; sweep++, before += active) {
        OB_TRY(update_marked(run, teams, frontier_masks_for(run, sweep)));
        OB_TRY(ob_gpu_read(run, counters, run->state, sizeof counters));
        active = -before;
        for (int i = 0; i < FRONTIER_COUNTERS; i++)
            active += counters[i];
        frontier_swept_now(run, active, frontier_voxels_of(run));
    }
    return OB_OK;
}
