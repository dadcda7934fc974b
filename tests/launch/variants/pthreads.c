// A flat folder's variant, which uses the pool itself and counts by hand.
#include "cpu.h"

static void change(void *run, int thread, int threads) {
    change_share(run, thread, threads);
    ob_pool_barrier();
}

static ob_status by_hand(ob_run *run, int64_t steps) {
    for (int64_t step = 0; step < steps; step++)
        ob_pool_run(change, run);
    run->passes += steps;
    run->launches += steps;
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"by-hand", "the pool, without the launcher", by_hand}, {0}};
