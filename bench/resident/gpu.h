// The including file names the function CHAIN_ON_BACKEND.
#include "steps.h"

#include <offbench/launch_gpu.h>

OB_INLINE void advance_word(const chain *c, int step, int i) {
    const int count = c->teams * TEAM, other = i < count / 2 ? i + count / 2 : i - count / 2;
    c->words[(step + 1) % 2 * count + i] = c->words[step % 2 * count + other] + 1;
}

OB_RESIDENT_KERNEL(all_steps, chain, char, TEAM, MOST_TEAMS_EACH)(const chain *c, ob_team team,
                                                                  OB_NO_MEMORY) {
    for (int step = 0; step < c->steps; step++) {
        OB_EACH_ITEM(i, team, (int64_t)c->teams * TEAM)
            advance_word(c, step, (int)i);
        ob_teams_barrier(team);
    }
}

// Here `steps` is the number of those before.
OB_RANGE_KERNEL(next_step, chain, TEAM, 0)(const chain *c, int64_t i) {
    advance_word(c, c->steps, (int)i);
}

ob_status CHAIN_ON_BACKEND(ob_run *run, chain c) {
    if (c.resident)
        return all_steps(run, c.teams, c);
    chain so_far = c;
    for (so_far.steps = 0; so_far.steps < c.steps; so_far.steps++)
        OB_TRY(next_step(run, (int64_t)c.teams * TEAM, so_far));
    return OB_OK;
}
