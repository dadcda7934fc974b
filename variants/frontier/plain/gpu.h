// The order of the launches. The including file has the sweep's.
#include "solve_gpu.h"

// Updates every voxel, and sets `last_change` to `sweep` if a key falls.
static ob_status launch_sweep(ob_run *run, frontier_volume v, uint32_t sweep, uint32_t *last_change);

OB_TEAM_KERNEL(seed_keys, frontier_volume, char, FRONTIER_TEAM, 0)(const frontier_volume *v, ob_team team,
                                                                   OB_NO_MEMORY) {
    OB_EACH_ITEM(i, team, frontier_voxels(&v->f))
        v->d.keys[i] = frontier_seed_key(v->d.seeds[i]);
}

OB_TEAM_KERNEL(copy_labels, frontier_volume, char, FRONTIER_TEAM, 0)(const frontier_volume *v, ob_team team,
                                                                     OB_NO_MEMORY) {
    OB_EACH_ITEM(i, team, frontier_voxels(&v->f))
        v->d.labels[i] = (uint16_t)v->d.keys[i];
}

ob_status frontier_solve_on_gpu(ob_run *run, int64_t steps, ob_status (*find_keys)(ob_run *)) {
    for (int64_t step = 0; step < steps; step++) {
        OB_TRY(find_keys(run));
        OB_TRY(copy_labels(run, frontier_teams(run, frontier_voxels_of(run)), frontier_volume_of(run)));
    }
    run->passes += steps;
    return OB_OK;
}

static ob_status sweep_all(ob_run *run) {
    uint32_t *last_change = (uint32_t *)run->state;
    OB_TRY(ob_gpu_zero(run, last_change, sizeof *last_change));
    OB_TRY(seed_keys(run, frontier_teams(run, frontier_voxels_of(run)), frontier_volume_of(run)));
    for (uint32_t sweep = 1, changed = 0; changed == sweep - 1; sweep++) {
        OB_TRY(launch_sweep(run, frontier_volume_of(run), sweep, last_change));
        OB_TRY(ob_gpu_read(run, &changed, last_change, sizeof changed));
        frontier_swept_now(run, frontier_voxels_of(run), 0);
    }
    return OB_OK;
}

static ob_status prepare(ob_run *run) {
    return frontier_reserve(run, 0, 0);
}

static ob_status plain(ob_run *run, int64_t steps) {
    return frontier_solve_on_gpu(run, steps, sweep_all);
}

const ob_variant OB_VARIANTS[] = {{"plain", FRONTIER_PLAIN, plain, prepare}, {0}};
