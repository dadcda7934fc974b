#include "solve.h"

OB_VECTORISED static bool seed_keys(const uint16_t *seeds, uint64_t *keys, size_t count) {
    unsigned any = 0;
    for (size_t i = 0; i < count; i++) {
        keys[i] = frontier_seed_key(seeds[i]);
        any |= seeds[i];
    }
    return any;
}

bool frontier_seed_keys(const ob_run *run, ob_range voxels) {
    const frontier_data d = frontier_data_of(run);
    return seed_keys(d.seeds + voxels.begin, d.keys + voxels.begin, voxels.end - voxels.begin);
}

OB_VECTORISED static void copy_labels(const uint64_t *keys, uint16_t *labels, ob_range voxels) {
    for (size_t i = voxels.begin; i < voxels.end; i++)
        labels[i] = (uint16_t)keys[i];
}

void frontier_copy_labels(const ob_run *run, ob_range voxels) {
    copy_labels(run->buffers[FRONTIER_KEYS], run->buffers[FRONTIER_LABELS], voxels);
}

static void solve(ob_thread *self, const void *find_keys) {
    (*(frontier_search *const *)find_keys)(self);
    frontier_copy_labels(self->run, ob_own_share(self, frontier_voxels_of(self->run)));
}

ob_status frontier_solve_on_threads(ob_run *run, int64_t steps, frontier_search *find_keys) {
    for (int64_t step = 0; step < steps; step++)
        ob_parallel(run, solve, (const void *)&find_keys);
    run->passes += steps;
    return OB_OK;
}
