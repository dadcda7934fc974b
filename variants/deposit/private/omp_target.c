#include "gpu.h"

// Standard OpenMP has only static team memory, which NVIDIA limits to 48 KiB, the runtime's own included.
typedef uint32_t team_grid[11776];

#define SUM_KERNEL(name, moves, parts)                                                                       \
    OB_TEAM_KERNEL(name, deposit_private_step, team_grid, DEPOSIT_GRID_TEAM,                                 \
                   0)(const deposit_private_step *s, ob_team team, team_grid *words) {                       \
        sum_in_team(s, team, *words, moves, parts);                                                          \
    }
SUM_KERNEL(sum_still, false, 1)
SUM_KERNEL(sum_moving, true, 1)
SUM_KERNEL(sum_half_still, false, 2)
SUM_KERNEL(sum_half_moving, true, 2)

static ob_status launch_teams(ob_run *run, deposit_private_step s) {
    if (s.data.d.move == DEPOSIT_MOVING)
        return (s.parts == 1 ? sum_moving : sum_half_moving)(run, s.teams, s);
    return (s.parts == 1 ? sum_still : sum_half_still)(run, s.teams, s);
}

static ob_status prepare(ob_run *run) {
    OB_TRY(deposit_private_open(run, sizeof(team_grid) / sizeof(uint32_t)));
    ((deposit_private *)run->state)->most_teams = run->multiprocessors;
    return deposit_clear_on_gpu(run);
}
