// The table of a CPU backend's variants, all made from the one `solve` that its file defines.
#ifndef FRONTIER_STRATEGIES_H
#define FRONTIER_STRATEGIES_H

#include "rounds.h"

static ob_status solve(ob_run *run, int64_t steps, frontier_rounds *work);

static ob_status plain(ob_run *run, int64_t steps) {
    return solve(run, steps, frontier_plain_round);
}

static ob_status mask(ob_run *run, int64_t steps) {
    return solve(run, steps, frontier_mask_round);
}

static ob_status tiles(ob_run *run, int64_t steps) {
    return solve(run, steps, frontier_tiles_round);
}

static ob_status buckets(ob_run *run, int64_t steps) {
    OB_TRY(solve(run, steps, frontier_buckets_round));
    return frontier_buckets_status(run);
}

const ob_variant OB_VARIANTS[] = {
    {"plain", FRONTIER_PLAIN, .step = plain, .prepare = frontier_prepare_plain_rounds},
    {"mask", FRONTIER_MASK, .step = mask, .prepare = frontier_prepare_mask_rounds},
    {"tiles", FRONTIER_TILES, .step = tiles, .prepare = frontier_prepare_tiles_rounds, .solves = true},
    {"buckets", FRONTIER_BUCKETS, .step = buckets, .prepare = frontier_prepare_buckets,
     .release = frontier_release_buckets},
    {0},
};

#endif
