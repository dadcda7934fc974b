// The OpenMP target variants that look at every voxel in every sweep.
#include "target_solve.h"

ob_status frontier_target_solve(ob_run *run, int64_t steps, ob_status (*find_keys)(ob_run *)) {
    const int64_t voxels = frontier_voxels(frontier_of(run));
    const uint64_t *keys = run->buffers[FRONTIER_KEYS];
    uint16_t *labels = run->buffers[FRONTIER_LABELS];
    for (int64_t step = 0; step < steps; step++) {
        OB_TRY(find_keys(run));
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(keys, labels)             \
    num_teams(frontier_teams(run, voxels)) thread_limit(FRONTIER_TEAM)
        for (int64_t i = 0; i < voxels; i++)
            labels[i] = (uint16_t)keys[i];
    }
    run->passes += steps;
    run->launches += 2 * steps;
    return OB_OK;
}

static ob_status sweep_all(ob_run *run) {
    FRONTIER_SPLIT(frontier_of(run));
    const int64_t voxels = nx * ny * nz;
    const int teams = frontier_teams(run, voxels);
    const uint16_t *levels = run->buffers[FRONTIER_LEVELS], *seeds = run->buffers[FRONTIER_SEEDS];
    uint64_t *keys = run->buffers[FRONTIER_KEYS];
    uint32_t *last_change = run->state;
    OB_TRY(frontier_zero_tally(run));
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(seeds, keys)
    for (int64_t i = 0; i < voxels; i++)
        keys[i] = frontier_seed_key(seeds[i]);
    for (uint32_t sweep = 1, changed = 0; changed == sweep - 1; sweep++, run->launches++) {
#pragma omp target teams distribute parallel for device(run->device)                                         \
    is_device_ptr(levels, keys, last_change) num_teams(teams) thread_limit(FRONTIER_LEAN(FRONTIER_TEAM))
        for (int64_t i = 0; i < voxels; i++) {
            const frontier f = FRONTIER_JOINED;
            if (frontier_pull(&f, levels, keys, i, frontier_faces_at(&f, i), FRONTIER_FAR))
                FRONTIER_POKE(last_change, sweep);
        }
        OB_TRY(frontier_fetch(run, &changed, last_change, sizeof changed));
        frontier_swept_now(run, voxels, 0);
    }
    return OB_OK;
}

static ob_status plain(ob_run *run, int64_t steps) {
    return frontier_target_solve(run, steps, sweep_all);
}

// The padding is cleared too, since `scan` reads whole words of the masks.
ob_status frontier_target_start_masks(ob_run *run) {
    const int64_t voxels = frontier_voxels(frontier_of(run)), padded = frontier_padded(run);
    const uint16_t *seeds = run->buffers[FRONTIER_SEEDS];
    uint64_t *keys = run->buffers[FRONTIER_KEYS];
    uint8_t *mask = frontier_mask(run, 0), *next = frontier_mask(run, 1);
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(seeds, keys, mask, next)
    for (int64_t i = 0; i < padded; i++) {
        if (i < voxels)
            keys[i] = FRONTIER_FAR;
        mask[i] = i < voxels && seeds[i];
        next[i] = 0;
    }
    return frontier_zero_tally(run);
}

static void launch_marked(const ob_run *run, int64_t sweep) {
    FRONTIER_SPLIT(frontier_of(run));
    const uint16_t *levels = run->buffers[FRONTIER_LEVELS],
                   *seeds = sweep ? NULL : run->buffers[FRONTIER_SEEDS];
    uint64_t *keys = run->buffers[FRONTIER_KEYS];
    uint8_t *mask = frontier_mask(run, sweep), *next = frontier_mask(run, sweep + 1);
    frontier_tally *tally = run->state;
#pragma omp target teams device(run->device) is_device_ptr(levels, seeds, keys, mask, next, tally)           \
    num_teams(frontier_teams(run, nx *ny *nz)) thread_limit(FRONTIER_LEAN(FRONTIER_TEAM))
#pragma omp parallel
    {
        const frontier f = FRONTIER_JOINED;
        const int64_t threads = omp_get_num_threads(), stride = threads * omp_get_num_teams();
        uint64_t active = 0;
        for (int64_t i = omp_get_team_num() * threads + omp_get_thread_num(); i < nx * ny * nz; i += stride) {
            if (!mask[i])
                continue;
            frontier_update_marked(&f, levels, seeds, keys, mask, next, i, frontier_faces_at(&f, i));
            active++;
        }
        if (active)
            ob_atomic_add64(&tally->counters[omp_get_thread_num() % FRONTIER_COUNTERS], active);
    }
}

static ob_status sweep_marked(ob_run *run) {
    OB_TRY(frontier_target_start_masks(run));
    for (int64_t sweep = 0, before = 0, active = 1; active > 0; sweep++, run->launches++) {
        launch_marked(run, sweep);
        frontier_tally tally;
        OB_TRY(frontier_fetch(run, &tally, run->state, sizeof tally));
        active = frontier_tally_sum(&tally) - before;
        before += active;
        frontier_swept_now(run, active, frontier_voxels(frontier_of(run)));
    }
    return OB_OK;
}

ob_status frontier_target_mask(ob_run *run, int64_t steps) {
    return frontier_target_solve(run, steps, sweep_marked);
}

const ob_variant OB_VARIANTS[] = {
    {"plain", FRONTIER_PLAIN, .step = plain, .prepare = frontier_prepare_plain},
    {"mask", FRONTIER_MASK, .step = frontier_target_mask, .prepare = frontier_prepare_mask},
    {0},
};
