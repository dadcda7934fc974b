// The CUDA variants that look at every voxel in every sweep.
#include "cuda_solve.cuh"

static __global__ void label_kernel(int64_t voxels, const frontier_data d) {
    for (int64_t i = first_item(); i < voxels; i += item_stride())
        d.labels[i] = static_cast<uint16_t>(d.keys[i]);
}

ob_status frontier_cuda_solve(ob_run *run, int64_t steps, ob_status (*find_keys)(ob_run *)) {
    const int64_t voxels = frontier_voxels(frontier_of(run));
    for (int64_t step = 0; step < steps; step++) {
        OB_TRY(find_keys(run));
        label_kernel<<<frontier_teams(run, voxels), FRONTIER_TEAM>>>(voxels, frontier_data_of(run));
    }
    run->passes += steps;
    run->launches += 2 * steps;
    return ob_cuda_launched();
}

static __global__ void seed_kernel(int64_t voxels, const frontier_data d) {
    for (int64_t i = first_item(); i < voxels; i += item_stride())
        d.keys[i] = frontier_seed_key(d.seeds[i]);
}

static __global__ void __launch_bounds__(FRONTIER_TEAM)
    plain_kernel(const frontier f, const frontier_data d, uint32_t sweep, uint32_t *last_change) {
    for (int64_t i = first_item(); i < frontier_voxels(&f); i += item_stride())
        if (frontier_pull(&f, d.levels, d.keys, i, frontier_faces_at(&f, i), FRONTIER_FAR))
            *last_change = sweep;
}

static ob_status sweep_all(ob_run *run) {
    const frontier &f = *frontier_of(run);
    const int64_t voxels = frontier_voxels(&f);
    const int teams = frontier_teams(run, voxels);
    auto *last_change = static_cast<uint32_t *>(run->state);
    OB_TRY(OB_CUDA(cudaMemsetAsync(last_change, 0, sizeof *last_change)));
    seed_kernel<<<teams, FRONTIER_TEAM>>>(voxels, frontier_data_of(run));
    for (uint32_t sweep = 1, changed = 0; changed == sweep - 1; sweep++, run->launches++) {
        plain_kernel<<<teams, FRONTIER_TEAM>>>(f, frontier_data_of(run), sweep, last_change);
        OB_TRY(fetch(&changed, last_change));
        frontier_swept_now(run, voxels, 0);
    }
    return OB_OK;
}

static ob_status plain(ob_run *run, int64_t steps) {
    return frontier_cuda_solve(run, steps, sweep_all);
}

static __global__ void mark_seeds_kernel(int64_t voxels, const frontier_data d, uint8_t *mask,
                                         uint8_t *next) {
    for (int64_t i = first_item(); i < voxels; i += item_stride()) {
        d.keys[i] = FRONTIER_FAR;
        mask[i] = d.seeds[i] != 0;
        next[i] = 0;
    }
}

ob_status frontier_cuda_start_masks(ob_run *run) {
    const int64_t voxels = frontier_voxels(frontier_of(run));
    mark_seeds_kernel<<<frontier_teams(run, voxels), FRONTIER_TEAM>>>(
        voxels, frontier_data_of(run), frontier_mask(run, 0), frontier_mask(run, 1));
    return OB_CUDA(cudaMemsetAsync(run->state, 0, sizeof(frontier_tally)));
}

static __global__ void __launch_bounds__(FRONTIER_TEAM)
    mask_kernel(const frontier f, const frontier_data d, uint8_t *mask, uint8_t *next,
                frontier_tally *tally) {
    uint64_t active = 0;
    for (int64_t i = first_item(); i < frontier_voxels(&f); i += item_stride()) {
        if (!mask[i])
            continue;
        frontier_update_marked(&f, d.levels, d.seeds, d.keys, mask, next, i, frontier_faces_at(&f, i));
        active++;
    }
    if (active)
        ob_atomic_add64(&tally->counters[threadIdx.x % FRONTIER_COUNTERS], active);
}

static ob_status sweep_marked(ob_run *run) {
    const frontier &f = *frontier_of(run);
    const int64_t voxels = frontier_voxels(&f);
    frontier_data d = frontier_data_of(run);
    OB_TRY(frontier_cuda_start_masks(run));
    for (int64_t sweep = 0, before = 0, active = 1; active > 0; sweep++, run->launches++) {
        mask_kernel<<<frontier_teams(run, voxels), FRONTIER_TEAM>>>(
            f, d, frontier_mask(run, sweep), frontier_mask(run, sweep + 1),
            static_cast<frontier_tally *>(run->state));
        frontier_tally tally;
        OB_TRY(fetch(&tally, run->state));
        active = frontier_tally_sum(&tally) - before;
        before += active;
        frontier_swept_now(run, active, voxels);
        d.seeds = nullptr;
    }
    return OB_OK;
}

ob_status frontier_cuda_mask(ob_run *run, int64_t steps) {
    return frontier_cuda_solve(run, steps, sweep_marked);
}

const ob_variant OB_VARIANTS[] = {
    {.strategy = "plain", .summary = FRONTIER_PLAIN, .step = plain, .prepare = frontier_prepare_plain},
    {.strategy = "mask",
     .summary = FRONTIER_MASK,
     .step = frontier_cuda_mask,
     .prepare = frontier_prepare_mask},
    {},
};
