#include "sweep_cpu.h"

#include <omp.h>

static ob_range own_voxels(const ob_run *run) {
    return ob_share((size_t)frontier_voxels_of(run), omp_get_thread_num(), omp_get_num_threads());
}

static ob_status plain(ob_run *run, int64_t steps) {
    for (int64_t step = 0; step < steps; step++) {
#pragma omp parallel
        frontier_seed_keys(run, own_voxels(run));
        for (uint32_t sweep = 1, changed = true; changed; sweep++, run->launches++) {
            changed = false;
#pragma omp parallel reduction(| : changed)
            changed |= frontier_sweep(run, own_voxels(run), sweep);
            frontier_swept_now(run, frontier_voxels_of(run), 0);
        }
#pragma omp parallel
        frontier_copy_labels(run, own_voxels(run));
    }
    run->launches += 2 * steps;
    run->passes += steps;
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"plain", FRONTIER_PLAIN, plain}, {0}};
