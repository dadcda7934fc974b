// For cuda.cu and omp_target.c.
#include "kernels.h"

#include <offbench/launch_gpu.h>

OB_RANGE_KERNEL(range, trial, 128, 0)(const trial *a, int64_t i) {
    if (a->weight == 0.5 && a->small == 3 && a->flag)
        a->words[i] += (uint32_t)i + a->bytes[i % 211];
}

OB_RANGE3_KERNEL(range3, trial, 256, 0)(const trial *a, int64_t x, int64_t y, int64_t z) {
    const int64_t i = (z * a->ny + y) * a->nx + x;
    a->words[i] += (uint32_t)i + 1;
}

typedef struct totals {
    double sum;
    int64_t greatest;
} totals;

OB_INLINE totals combined(totals a, totals b) {
    const totals both = {a.sum + b.sum, ob_max(a.greatest, b.greatest)};
    return both;
}

typedef totals partial_totals[OB_TEAM_PARTIALS];

OB_TEAM_KERNEL(in_teams, trial, partial_totals, 96, 2)(const trial *a, ob_team team,
                                                       partial_totals *partials) {
    totals own = {0, 0};
    bool found = false;
    for (int64_t i = team.number + team.thread; i < team.number + a->nx; i += team.threads) {
        const totals one = {(double)i, i};
        own = combined(own, one);
        found |= i == a->ny;
    }
    OB_TEAM_REDUCE(team, own, *partials, combined);
    found = ob_team_any(team, found);
    if (team.thread == team.threads - 1) {
        uint32_t *words = a->words + 3 * team.number;
        words[0] = (uint32_t)own.sum, words[1] = (uint32_t)own.greatest, words[2] = found;
    }
}

OB_RESIDENT_KERNEL(resident, trial, char, 256, 4)(const trial *a, ob_team team, OB_NO_MEMORY) {
    for (int64_t step = 0; step < a->steps; step++) {
        const uint32_t *from = a->words + step % 2 * a->nx;
        uint32_t *to = a->words + (step + 1) % 2 * a->nx;
        OB_EACH_ITEM(i, team, a->nx)
            to[i] = from[(i + a->ny) % a->nx] + 1;
        ob_teams_barrier(team);
    }
    if (team.thread == 0)
        ob_atomic_add(&a->words[2 * a->nx], 1);
}
