// Threads reserve places within the team's part of the list, and one of them reserves that part.
#include "queue/worklist.h"

typedef struct team_part {
    uint32_t wanted, start;
} team_part;

OB_TEAM_KERNEL(update_listed, worklist, team_part, FRONTIER_TEAM,
               FRONTIER_TEAMS_HELD)(const worklist *w, ob_team team, team_part *part) {
    if (team.thread == 0)
        part->wanted = 0;
    ob_team_barrier();
    for (int64_t i = ob_team_first(team); i - team.thread < w->listed; i += ob_team_stride(team)) {
        const uint32_t voxel = i < w->listed ? w->list[i] : 0;
        uint32_t moves = i < w->listed ? update_one(w, i, voxel) : 0;
        uint32_t place = moves ? ob_atomic_add(&part->wanted, ob_count_bits(moves)) : 0;
        ob_team_barrier();
        if (team.thread == 0) {
            part->start = ob_atomic_add(w->next_length, part->wanted);
            part->wanted = 0;
        }
        ob_team_barrier();
        for (place += part->start; moves; moves &= moves - 1)
            w->next[place++] = (uint32_t)frontier_first_target(&w->v.f, voxel, moves);
    }
}

const ob_variant OB_VARIANTS[] = {
    {"team-queue", "a worklist, appended to with team-memory atomics and a global one for each team", solve,
     prepare},
    {0}};
