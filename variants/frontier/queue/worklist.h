// A sweep appends the voxels that the next must update, and nothing looks at the others. The two lists take
// turns, and so do their lengths, so that a sweep can clear the one that the host has read.
#include "solve_gpu.h"

typedef struct worklist {
    frontier_volume v;
    uint32_t *list, *next, *length, *next_length;
    uint32_t *stamps; // the last sweep that each voxel was listed for
    uint32_t listed, sweep;
} worklist;

// The including file's kernel.
static inline ob_status update_listed(ob_run *run, int64_t teams, worklist w);

// Updates the list's voxel `i`, and returns the moves to the neighbours that this thread must list. Only the
// first to stamp a voxel lists it, so a list never holds more than the volume.
OB_INLINE uint32_t update_one(const worklist *w, int64_t i, uint32_t voxel) {
    const frontier *f = &w->v.f;
    if (i == 0)
        *w->length = 0;
    uint32_t won = 0;
    uint32_t moves =
        frontier_update(f, w->v.d.levels, w->v.d.seeds, w->v.d.keys, voxel, frontier_faces_at(f, voxel));
    for (; moves; moves &= moves - 1)
        if (ob_atomic_exchange(&w->stamps[frontier_first_target(f, voxel, moves)], w->sweep + 1) !=
            w->sweep + 1)
            won |= moves & (0 - moves);
    return won;
}

OB_TEAM_KERNEL(list_seeds, worklist, char, FRONTIER_TEAM, 0)(const worklist *w, ob_team team, OB_NO_MEMORY) {
    OB_EACH_ITEM(i, team, frontier_voxels(&w->v.f)) {
        w->v.d.keys[i] = FRONTIER_FAR;
        w->stamps[i] = 0;
        if (w->v.d.seeds[i])
            w->list[ob_atomic_add(w->length, 1)] = (uint32_t)i;
    }
}

static ob_status prepare(ob_run *run) {
    OB_TRY(frontier_require_listable(run));
    return frontier_reserve(run, 3 * sizeof(uint32_t), 0);
}

static worklist worklist_for(const ob_run *run, uint32_t sweep, uint32_t listed) {
    uint32_t *lengths = (uint32_t *)run->state, *stamps = (uint32_t *)frontier_array(run, 0);
    const int64_t padded = frontier_padded(run), turn = sweep % 2;
    worklist w = {frontier_volume_of(run),
                  stamps + (1 + turn) * padded,
                  stamps + (2 - turn) * padded,
                  lengths + turn,
                  lengths + 1 - turn,
                  stamps,
                  listed,
                  sweep};
    w.v.d.seeds = sweep == 0 ? w.v.d.seeds : NULL;
    return w;
}

static ob_status sweep_listed(ob_run *run) {
    uint32_t listed = 0;
    OB_TRY(ob_gpu_zero(run, run->state, 2 * sizeof listed));
    OB_TRY(list_seeds(run, frontier_teams(run, frontier_voxels_of(run)), worklist_for(run, 0, 0)));
    OB_TRY(ob_gpu_read(run, &listed, run->state, sizeof listed));
    for (uint32_t sweep = 0; listed > 0; sweep++) {
        const worklist w = worklist_for(run, sweep, listed);
        OB_TRY(update_listed(run, frontier_teams(run, listed), w));
        OB_TRY(ob_gpu_read(run, &listed, w.next_length, sizeof listed));
        frontier_swept_now(run, w.listed, (int64_t)12 * w.listed);
    }
    return OB_OK;
}

static ob_status solve(ob_run *run, int64_t steps) {
    return frontier_solve_on_gpu(run, steps, sweep_listed);
}
