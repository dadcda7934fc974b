#include "sweep_cpu.h"

static ob_status plain(ob_run *run, int64_t steps) {
    const ob_range all = {0, (size_t)frontier_voxels_of(run)};
    for (int64_t step = 0; step < steps; step++) {
        frontier_seed_keys(run, all);
        for (uint32_t sweep = 1, changed = true; changed; sweep++) {
            changed = frontier_sweep(run, all, sweep);
            frontier_swept_now(run, frontier_voxels_of(run), 0);
        }
        frontier_copy_labels(run, all);
    }
    run->passes += steps;
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"plain", FRONTIER_PLAIN, plain}, {0}};
