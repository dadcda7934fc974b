// Two masks on the GPU, which take turns: a sweep clears one, and marks the next sweep's voxels in the other.
#include "solve_gpu.h"

enum { FRONTIER_MASK_BYTES = 2 }; // for each voxel

typedef struct frontier_masks {
    frontier_volume v;
    uint8_t *mask, *next;
    int64_t padded;
    uint64_t *counters;
} frontier_masks;

static inline frontier_masks frontier_masks_for(const ob_run *run, int64_t sweep) {
    frontier_masks m = {frontier_volume_of(run), frontier_array(run, sweep % 2),
                        frontier_array(run, 1 - sweep % 2), frontier_padded(run), (uint64_t *)run->state};
    m.v.d.seeds = sweep == 0 ? m.v.d.seeds : NULL;
    return m;
}

OB_INLINE void frontier_update_masked(const frontier_masks *m, int64_t voxel) {
    const frontier_data *d = &m->v.d;
    frontier_update_marked(&m->v.f, d->levels, d->seeds, d->keys, m->mask, m->next, voxel,
                           frontier_faces_at(&m->v.f, voxel));
}

// Makes every key far, and marks the seeds alone. The padding is cleared too, since `scan` reads whole words.
OB_TEAM_KERNEL(frontier_mark_seeds, frontier_masks, char, FRONTIER_TEAM, 0)(const frontier_masks *m,
                                                                            ob_team team, OB_NO_MEMORY) {
    OB_EACH_ITEM(i, team, m->padded) {
        const bool inside = i < frontier_voxels(&m->v.f);
        m->mask[i] = inside && m->v.d.seeds[i];
        m->next[i] = 0;
        if (inside)
            m->v.d.keys[i] = FRONTIER_FAR;
    }
}
