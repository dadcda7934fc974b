// Several steps a pass, and all passes in one launch: strips in registers where the grid is large, and
// windows in team memory elsewhere.
#include "patch/patch.h"
#include "plan.h"

#include <assert.h>
#include <string.h>

typedef struct fused_work {
    stencil_grids g;
    stencil_plan plan;
} fused_work;

// Windows, and then the warps' rings.
typedef struct __attribute__((aligned(16))) fused_memory {
    float cells[STENCIL_WINDOW_FLOATS];
} fused_memory;

static_assert(STENCIL_LINE_TEAM / 32 * STENCIL_STRIP_RING * STENCIL_STRIP_SLOT <= STENCIL_WINDOW_FLOATS,
              "the rings must fit");

// `warps` is how many of a team's take strips. `unit` is as in strip.h. They and `shape` are constants.
OB_INLINE void make_pass(const fused_work *a, int64_t pass, ob_team team, float *memory, stencil_shape shape,
                         int warps, int unit) {
    const stencil *s = &a->g.s;
    const stencil_plan *plan = &a->plan;
    const float *from = stencil_global(pass & 1 ? a->g.to : a->g.from);
    float *to = stencil_global(pass & 1 ? a->g.from : a->g.to);
    const int depth = plan->depth - (pass >= plan->deep_passes);
    for (int number = team.number; number < plan->wide.count + plan->tall.count; number += team.count)
        stencil_advance_window(s, shape, from, to, stencil_core(s, plan, number), depth, team, memory);
    if (warps == 0)
        return;
    const int lane = (int)((unsigned)team.thread % OB_WARP);
    for (int warp = stencil_uniform(team.thread / OB_WARP); warp < warps; warp += team.threads / OB_WARP) {
        float *ring = memory + warp * STENCIL_STRIP_RING * STENCIL_STRIP_SLOT;
        const int first = team.number * warps + warp, apart = team.count * warps;
        if (shape == STENCIL_LINE)
            stencil_line_strips(s, from, to, &plan->strips, first, apart, depth, lane, ring);
        else
            for (int number = first; number < plan->strips.count; number += apart)
                stencil_diamond_strip(s, from, to, &plan->strips, number, depth, lane, ring, unit);
    }
}

#define FUSED_KERNEL(name, shape, threads, teams_each, warps, unit)                                          \
    OB_RESIDENT_KERNEL(name, fused_work, fused_memory, threads, teams_each)                                  \
    (const fused_work *a, ob_team team, fused_memory *memory) {                                              \
        for (int64_t pass = 0; pass < a->plan.passes; pass++) {                                              \
            if (pass > 0)                                                                                    \
                ob_teams_barrier(team);                                                                      \
            make_pass(a, pass, team, memory->cells, shape, warps, unit);                                     \
        }                                                                                                    \
    }
FUSED_KERNEL(line_passes, STENCIL_LINE, STENCIL_LINE_TEAM, STENCIL_LINE_TEAMS, STENCIL_LINE_TEAM / 32, 1)
FUSED_KERNEL(window_passes, STENCIL_DIAMOND, STENCIL_WINDOW_TEAM, STENCIL_WINDOW_TEAMS, 0, 1)
FUSED_KERNEL(strip_passes, STENCIL_DIAMOND, STENCIL_STRIP_TEAM, STENCIL_STRIP_TEAMS, STENCIL_STRIP_TEAM / 32,
             1)
FUSED_KERNEL(quad_passes, STENCIL_DIAMOND, STENCIL_STRIP_TEAM, STENCIL_STRIP_TEAMS, STENCIL_STRIP_TEAM / 32,
             4)

// One pass needs no barrier, and so needn't wait for its teams to meet.
OB_TEAM_KERNEL(line_pass, fused_work, fused_memory, STENCIL_LINE_TEAM, STENCIL_LINE_TEAMS)
(const fused_work *a, ob_team team, fused_memory *memory) {
    make_pass(a, 0, team, memory->cells, STENCIL_LINE, STENCIL_LINE_TEAM / 32, 1);
}
OB_TEAM_KERNEL(window_pass, fused_work, fused_memory, STENCIL_WINDOW_TEAM, STENCIL_WINDOW_TEAMS)
(const fused_work *a, ob_team team, fused_memory *memory) {
    make_pass(a, 0, team, memory->cells, STENCIL_DIAMOND, 0, 1);
}

// Planning takes longer than a small grid's steps, so the last plan is kept.
typedef struct fusion {
    int64_t steps;
    stencil_plan plan;
} fusion;

static ob_status prepare(ob_run *run) {
    OB_TRY(ob_host_scratch(run, sizeof(fusion), &run->state));
    memset(run->state, 0, sizeof(fusion));
    return OB_OK;
}

// A patch kernel's frame is slow, but a little of it is done sooner than any window.
static bool suits_patches(const ob_run *run, stencil_grids g) {
    return stencil_lay_patches(g).frame_cells <=
           g.s.height * g.s.width / 40 + (int64_t)1024 * run->multiprocessors;
}

static ob_status fused(ob_run *run, int64_t steps) {
    const stencil_grids g = stencil_grids_for(run, 0);
    if (steps == 1 && suits_patches(run, g))
        return stencil_launch_steps(run, 1, stencil_launch_patches);
    fusion *f = (fusion *)run->state;
    if (f->steps != steps)
        f->steps = steps, f->plan = stencil_plan_steps(&g.s, steps, run->multiprocessors);
    const fused_work a = {g, f->plan};
    const bool line = g.s.shape == STENCIL_LINE, once = a.plan.passes == 1;
    if (!line && a.plan.strips.count > 0)
        OB_TRY((stencil_moves_quads(&g.s, a.plan.depth) ? quad_passes : strip_passes)(run, a.plan.teams, a));
    else if (once)
        OB_TRY((line ? line_pass
                     : window_pass)(run, a.plan.strips.count > 0 ? a.plan.teams : a.plan.wide.count, a));
    else
        OB_TRY((line ? line_passes : window_passes)(run, a.plan.teams, a));
    stencil_passed(run, a.plan.passes);
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"fused", STENCIL_FUSED, fused, prepare}, {0}};
