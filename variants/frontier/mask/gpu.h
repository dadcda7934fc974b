#include "sweeps.h"

static ob_status solve(ob_run *run, int64_t steps) {
    return frontier_solve_on_gpu(run, steps, frontier_sweep_mask);
}

const ob_variant OB_VARIANTS[] = {{"mask", FRONTIER_MASK, solve, frontier_prepare_mask}, {0}};
