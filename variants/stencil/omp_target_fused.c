// Several steps a pass: strips in registers where the grid is large, and windows in team memory elsewhere.
#include "strip.h"
#include "target_patch.h"

#include <omp.h>

// On a GPU a thread is one lane of a strip. The host offload device can't give a team that many threads, so
// there its first thread stands for all the lanes.
#if defined(__NVPTX__) || defined(__AMDGCN__)
enum { LANES_EACH = 1 };
#else
enum { LANES_EACH = STENCIL_STRIP_TEAM };
#endif

OB_INLINE void advance_windows(const stencil s, const float *from, float *to, float *memory, int windows,
                               bool round_strips, int depth) {
    for (int64_t number = omp_get_team_num(); number < windows; number += omp_get_num_teams()) {
        const stencil_frame frame = stencil_window_frame(&s, round_strips);
        const stencil_window window = stencil_window_at(&s, stencil_frame_place(frame, number));
        const int thread = omp_get_thread_num(), threads = omp_get_num_threads();
        stencil_window_phase(&s, &window, STENCIL_LOAD, from, to, memory, 0, depth, thread, threads);
#pragma omp barrier
        for (int level = 1; level <= depth; level++) {
            stencil_window_phase(&s, &window, STENCIL_ADVANCE, from, to, memory, level, depth, thread,
                                 threads);
#pragma omp barrier
            if (stencil_window_at_edge(&s, &window, depth)) {
                stencil_window_phase(&s, &window, STENCIL_MEND, from, to, memory, level, depth, thread,
                                     threads);
#pragma omp barrier
            }
        }
        stencil_window_phase(&s, &window, STENCIL_STORE, from, to, memory, depth, depth, thread, threads);
#pragma omp barrier
    }
}

// Only a constant thread_limit bounds a kernel's registers, so each size of team has its own region.
static void launch_windows(const ob_run *run, const float *from, float *to, stencil_pass pass) {
    const stencil *problem = run->problem;
    STENCIL_SPLIT(problem);
    const int depth = pass.depth;
    const bool round_strips = pass.strips > 0;
    const int windows = (int)stencil_frame_count(stencil_window_frame(problem, round_strips));
    if (stencil_window_threads(windows, run->multiprocessors) == STENCIL_WINDOW_TEAM) {
#pragma omp target teams device(run->device) is_device_ptr(from, to) num_teams(windows)                      \
    thread_limit(STENCIL_WINDOW_TEAM)
        {
            float memory[2 * STENCIL_WINDOW_FLOATS];
#pragma omp allocate(memory) allocator(omp_pteam_mem_alloc)
#pragma omp parallel
            advance_windows((stencil)STENCIL_JOINED, from, to, memory, windows, round_strips, depth);
        }
        return;
    }
#pragma omp target teams device(run->device) is_device_ptr(from, to) num_teams(windows)                      \
    thread_limit(OB_TEAMS_OF(STENCIL_SMALL_WINDOW_TEAM, STENCIL_WINDOW_TEAM))
    {
        float memory[2 * STENCIL_WINDOW_FLOATS];
#pragma omp allocate(memory) allocator(omp_pteam_mem_alloc)
#pragma omp parallel
        advance_windows((stencil)STENCIL_JOINED, from, to, memory, windows, round_strips, depth);
    }
}

// Steps take turns with the two rows of `handed`, so one barrier a step is enough.
OB_INLINE void advance_strip(const stencil *s, const float *from, float *to, const stencil_pass *pass,
                             int strip, ob_float4 (*handed)[STENCIL_STRIP_TEAM], int depth, bool aligned) {
    const int first = omp_get_thread_num() * LANES_EACH;
    const int lanes = LANES_EACH == 1 || first == 0 ? LANES_EACH : 0;
    const int rows = stencil_strip_rows(pass, strip);
    stencil_lane own[LANES_EACH];
    ob_float4 quad[LANES_EACH];
    for (int i = 0; i < lanes; i++)
        stencil_lane_start(&own[i], s, from, to, pass, strip, first + i, depth, aligned);
    for (int row = 0; row < rows; row += STENCIL_STRIP_AHEAD) {
        OB_UNROLL
        for (int slot = 0; slot < STENCIL_STRIP_AHEAD; slot++) {
            for (int i = 0; i < lanes; i++)
                quad[i] = stencil_lane_take(&own[i], s, slot, aligned);
            OB_UNROLL
            for (int step = 0; step < depth; step++) {
                for (int i = 0; i < lanes; i++)
                    handed[step % 2][first + i] = quad[i];
#pragma omp barrier
                for (int i = 0; i < lanes; i++)
                    quad[i] = stencil_feed(s->weights, &own[i].steps[step], quad[i],
                                           handed[step % 2][(first + i + 1) % STENCIL_STRIP_TEAM]);
            }
            for (int i = 0; i < lanes; i++)
                stencil_lane_give(&own[i], s, quad[i], row + slot >= 4 * depth && row + slot < rows, aligned);
        }
    }
}

// Each depth and alignment is inlined as a constant, which is what keeps the sums in registers.
OB_INLINE void advance_strip_at(const stencil *s, const float *from, float *to, const stencil_pass *pass,
                                int strip, ob_float4 (*handed)[STENCIL_STRIP_TEAM], int depth) {
    if (s->width % 4 == 0)
        advance_strip(s, from, to, pass, strip, handed, depth, true);
    else
        advance_strip(s, from, to, pass, strip, handed, depth, false);
}

static void launch_strips(const ob_run *run, const float *from, float *to, stencil_pass plan) {
    STENCIL_SPLIT((const stencil *)run->problem);
    const int depth = plan.depth, strips = plan.strips, across = plan.across, rows = plan.rows;
    const int64_t bottom = plan.bottom, right = plan.right;
#pragma omp target teams device(run->device) is_device_ptr(from, to) num_teams(strips)                       \
    thread_limit(OB_TEAMS_OF(STENCIL_STRIP_TEAM, STENCIL_STRIPS_RESIDENT *STENCIL_STRIP_TEAM))
    {
        ob_float4 handed[2][STENCIL_STRIP_TEAM];
#pragma omp allocate(handed) allocator(omp_pteam_mem_alloc) align(16)
#pragma omp parallel
        for (int strip = omp_get_team_num(); strip < strips; strip += omp_get_num_teams()) {
            const stencil s = STENCIL_JOINED;
            const stencil_pass pass = {depth, strips, across, rows, bottom, right};
            if (depth == 2)
                advance_strip_at(&s, from, to, &pass, strip, handed, 2);
            else if (depth == 4)
                advance_strip_at(&s, from, to, &pass, strip, handed, 4);
            else
                advance_strip_at(&s, from, to, &pass, strip, handed, STENCIL_STRIP_DEPTH);
        }
    }
}

// Strips count on full teams, which OMP_TEAMS_THREAD_LIMIT can forbid.
static ob_status prepare(ob_run *run) {
    int lanes = 0;
#pragma omp target teams device(run->device) num_teams(1) thread_limit(STENCIL_STRIP_TEAM) map(from : lanes)
#pragma omp parallel
    if (omp_get_thread_num() == 0)
        lanes = omp_get_num_threads() * LANES_EACH;
    return lanes >= STENCIL_STRIP_TEAM ? OB_OK
                                       : ob_fail(OB_SKIPPED, "teams are limited to %d threads", lanes);
}

static ob_status fused(ob_run *run, int64_t steps) {
    while (steps > 0) {
        const stencil_pass pass = stencil_plan_pass(run->problem, steps, run->multiprocessors);
        const float *from = stencil_grid(run, 0);
        float *to = stencil_grid(run, 1);
        if (pass.depth == 1)
            launch_patches(run, from, to);
        else
            launch_windows(run, from, to, pass);
        if (pass.strips > 0) {
            launch_strips(run, from, to, pass);
            run->launches++;
        }
        stencil_passed(run, 1);
        steps -= pass.depth;
    }
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {
    {"fused", STENCIL_FUSED, .step = fused, .prepare = prepare},
    {0},
};
