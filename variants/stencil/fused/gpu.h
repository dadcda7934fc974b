// Several steps a pass: strips in registers where the grid is large, and windows in team memory elsewhere.
#include "patch/patch.h"
#include "strip.h"

typedef struct fused_pass {
    stencil_grids g;
    stencil_pass pass;
    stencil_frame windows;
} fused_pass;

typedef float window_memory[2 * STENCIL_WINDOW_FLOATS];

OB_INLINE void advance_window(const fused_pass *a, ob_team team, float *memory) {
    const stencil_window window = stencil_window_at(&a->g.s, stencil_frame_place(a->windows, team.number));
    const int depth = a->pass.depth;
    stencil_window_phase(&a->g, &window, STENCIL_LOAD, memory, 0, depth, team);
    for (int level = 1; level <= depth; level++) {
        stencil_window_phase(&a->g, &window, STENCIL_ADVANCE, memory, level, depth, team);
        if (stencil_window_at_edge(&a->g.s, &window, depth))
            stencil_window_phase(&a->g, &window, STENCIL_MEND, memory, level, depth, team);
    }
    stencil_window_phase(&a->g, &window, STENCIL_STORE, memory, depth, depth, team);
}

// Few windows are done soonest with a thread for each run of cells. Many are, when small teams share a
// multiprocessor and one computes while another waits.
OB_TEAM_KERNEL(few_windows, fused_pass, window_memory, 1024, 0)(const fused_pass *a, ob_team team,
                                                                window_memory *memory) {
    advance_window(a, team, *memory);
}
OB_TEAM_KERNEL(many_windows, fused_pass, window_memory, 256, 5)(const fused_pass *a, ob_team team,
                                                                window_memory *memory) {
    advance_window(a, team, *memory);
}

// On a GPU a thread is one lane of a strip. The host offload device can't give a team that many threads, so
// there its first thread stands for all the lanes.
#ifdef OB_IN_PTX
enum { LANES_EACH = 1 };
#else
enum { LANES_EACH = STENCIL_STRIP_TEAM };
#endif

typedef ob_float4 strip_memory[2][STENCIL_STRIP_TEAM];

// Steps take turns with the two rows of `handed`, so one barrier a step is enough.
OB_INLINE void advance_strip(const fused_pass *a, ob_team team, strip_memory handed, int depth,
                             bool aligned) {
    const stencil *s = &a->g.s;
    const int first = team.thread * LANES_EACH;
    const int lanes = LANES_EACH == 1 || first == 0 ? LANES_EACH : 0;
    const int rows = stencil_strip_rows(&a->pass, team.number);
    stencil_lane own[LANES_EACH];
    ob_float4 quad[LANES_EACH];
    for (int i = 0; i < lanes; i++)
        stencil_lane_start(&own[i], s, a->g.from, a->g.to, &a->pass, team.number, first + i, depth, aligned);
    for (int row = 0; row < rows; row += STENCIL_STRIP_AHEAD) {
        OB_UNROLL
        for (int slot = 0; slot < STENCIL_STRIP_AHEAD; slot++) {
            for (int i = 0; i < lanes; i++)
                quad[i] = stencil_lane_take(&own[i], s, slot, aligned);
            OB_UNROLL
            for (int step = 0; step < depth; step++) {
                for (int i = 0; i < lanes; i++)
                    handed[step % 2][first + i] = quad[i];
                ob_team_barrier();
                for (int i = 0; i < lanes; i++) {
                    // Passed on directly, a struct in team memory is read byte by byte under Clang.
                    const ob_float4 next = handed[step % 2][(first + i + 1) % STENCIL_STRIP_TEAM];
                    quad[i] = stencil_lane_step(&own[i].steps[step], s, quad[i], next);
                }
            }
            for (int i = 0; i < lanes; i++)
                stencil_lane_give(&own[i], s, quad[i], row + slot >= 4 * depth && row + slot < rows, aligned);
        }
    }
}

// Each depth and alignment is a kernel's constant, which is what keeps the sums in registers.
#define STRIP_KERNEL(name, depth, aligned)                                                                   \
    OB_TEAM_KERNEL(name, fused_pass, strip_memory, STENCIL_STRIP_TEAM,                                       \
                   STENCIL_STRIPS_RESIDENT)(const fused_pass *a, ob_team team, strip_memory *handed) {       \
        advance_strip(a, team, *handed, depth, aligned);                                                     \
    }
STRIP_KERNEL(aligned_strips2, 2, true)
STRIP_KERNEL(aligned_strips4, 4, true)
STRIP_KERNEL(aligned_strips6, 6, true)
STRIP_KERNEL(unaligned_strips2, 2, false)
STRIP_KERNEL(unaligned_strips4, 4, false)
STRIP_KERNEL(unaligned_strips6, 6, false)

static ob_status fused(ob_run *run, int64_t steps) {
    static ob_status (*const strips[2][STENCIL_STRIP_DEPTH / 2])(ob_run *, int64_t, fused_pass) = {
        {aligned_strips2, aligned_strips4, aligned_strips6},
        {unaligned_strips2, unaligned_strips4, unaligned_strips6}};
    while (steps > 0) {
        const stencil_grids g = stencil_grids_for(run, 0);
        const stencil_pass pass = stencil_plan_pass(&g.s, steps, run->multiprocessors);
        const fused_pass a = {g, pass, stencil_window_frame(&g.s, pass.strips > 0)};
        const int64_t windows = stencil_frame_count(a.windows);
        if (pass.depth == 1)
            OB_TRY(stencil_launch_patches(run, g));
        else
            OB_TRY(
                (windows > (int64_t)2 * run->multiprocessors ? many_windows : few_windows)(run, windows, a));
        if (pass.strips > 0)
            OB_TRY(strips[g.s.width % 4 != 0][pass.depth / 2 - 1](run, pass.strips, a));
        stencil_passed(run, 1);
        steps -= pass.depth;
    }
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"fused", STENCIL_FUSED, fused}, {0}};
