// The mask is compacted into a list, so that every thread of the update has a voxel. The list follows the
// masks, and the compaction's own memory follows that.
#include "mask/masks.h"

enum { SCAN_BYTES = FRONTIER_MASK_BYTES + sizeof(uint32_t) };

// The including file's: how much memory the compaction needs, and the compaction, which books what it reads.
static ob_status count_work_bytes(const ob_run *run, size_t *bytes);
static ob_status compact(ob_run *run, const uint8_t *mask, uint32_t *list, uint32_t *listed);

typedef struct compacted {
    frontier_masks masks;
    uint32_t *list, listed;
} compacted;

OB_TEAM_KERNEL(update_compacted, compacted, char, FRONTIER_TEAM,
               FRONTIER_TEAMS_HELD)(const compacted *c, ob_team team, OB_NO_MEMORY) {
    OB_EACH_ITEM(i, team, c->listed)
        frontier_update_masked(&c->masks, c->list[i]);
}

static ob_status sweep_compacted(ob_run *run) {
    OB_TRY(
        frontier_mark_seeds(run, frontier_teams(run, frontier_voxels_of(run)), frontier_masks_for(run, 0)));
    for (int64_t sweep = 0, active = 0;; sweep++) {
        compacted c = {frontier_masks_for(run, sweep), (uint32_t *)frontier_array(run, FRONTIER_MASK_BYTES)};
        OB_TRY(compact(run, c.masks.mask, c.list, &c.listed));
        if (sweep > 0) // the compaction has waited for the sweep before it
            frontier_swept_now(run, active, 8 * active);
        if (c.listed == 0)
            return OB_OK;
        OB_TRY(update_compacted(run, frontier_teams(run, c.listed), c));
        active = c.listed;
    }
}

static ob_status prepare(ob_run *run) {
    size_t work_bytes = 0;
    OB_TRY(frontier_require_listable(run));
    OB_TRY(count_work_bytes(run, &work_bytes));
    return frontier_reserve(run, SCAN_BYTES, work_bytes);
}

static ob_status solve(ob_run *run, int64_t steps) {
    return frontier_solve_on_gpu(run, steps, sweep_compacted);
}

const ob_variant OB_VARIANTS[] = {{"scan", "the mask compacted into a list by a prefix sum", solve, prepare},
                                  {0}};
