#include "worklist.h"

OB_TEAM_KERNEL(update_listed, worklist, char, FRONTIER_TEAM,
               FRONTIER_TEAMS_HELD)(const worklist *w, ob_team team, OB_NO_MEMORY) {
    OB_EACH_ITEM(i, team, w->listed) {
        const uint32_t voxel = w->list[i];
        for (uint32_t moves = update_one(w, i, voxel); moves; moves &= moves - 1)
            w->next[ob_atomic_add(w->next_length, 1)] =
                (uint32_t)frontier_first_target(&w->v.f, voxel, moves);
    }
}

const ob_variant OB_VARIANTS[] = {
    {"queue", "a worklist, appended to with a global atomic for each voxel", solve, prepare}, {0}};
