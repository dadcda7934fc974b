// Several steps a pass: strips in registers where the grid is large, and windows in shared memory elsewhere.
#include "cuda_patch.cuh"
#include "strip.h"

#include <offbench/cuda.cuh>

static __global__ void __launch_bounds__(STENCIL_WINDOW_TEAM)
    window_kernel(const stencil s, const float *from, float *to, const stencil_frame frame, int depth) {
    __shared__ float memory[2 * STENCIL_WINDOW_FLOATS];
    const stencil_window window = stencil_window_at(&s, stencil_frame_place(frame, blockIdx.x));
    const auto phase = [&](stencil_phase which, int level) {
        stencil_window_phase(&s, &window, which, from, to, memory, level, depth,
                             static_cast<int>(threadIdx.x), STENCIL_WINDOW_TEAM);
        __syncthreads();
    };
    phase(STENCIL_LOAD, 0);
    for (int level = 1; level <= depth; level++) {
        phase(STENCIL_ADVANCE, level);
        if (stencil_window_at_edge(&s, &window, depth))
            phase(STENCIL_MEND, level);
    }
    phase(STENCIL_STORE, depth);
}

template <int Depth, bool Aligned>
static __global__ void __launch_bounds__(STENCIL_STRIP_TEAM, 3)
    strip_kernel(const stencil s, const float *__restrict__ from, float *__restrict__ to,
                 const stencil_pass pass) {
    __shared__ stencil_handed handed[2];
    const auto lane = static_cast<int>(threadIdx.x);
    const int strip = static_cast<int>(blockIdx.x), turns = stencil_strip_turns(&pass, strip);
    stencil_lane own;
    stencil_lane_start(&own, &s, from, to, &pass, strip, lane, Depth, Aligned);
    for (int turn = 0; turn < turns; turn += STENCIL_STRIP_AHEAD) {
        OB_UNROLL
        for (int slot = 0; slot < STENCIL_STRIP_AHEAD; slot++) {
            const bool valid = turn + slot >= 5 * Depth && turn + slot < turns;
            stencil_lane_turn(&own, &s, handed, lane, slot, valid, Depth, Aligned);
            __syncthreads();
        }
    }
}

template <int Depth>
static void launch_strips(const stencil &s, const float *from, float *to, stencil_pass pass) {
    if constexpr (Depth > 2)
        if (pass.depth < Depth)
            return launch_strips<Depth - 2>(s, from, to, pass);
    const auto kernel = s.width % 4 == 0 ? strip_kernel<Depth, true> : strip_kernel<Depth, false>;
    kernel<<<static_cast<unsigned>(pass.strips), STENCIL_STRIP_TEAM>>>(s, from, to, pass);
}

static ob_status fused(ob_run *run, int64_t steps) {
    const stencil &s = *static_cast<const stencil *>(run->problem);
    while (steps > 0) {
        const stencil_pass pass = stencil_plan_pass(&s, steps, run->multiprocessors);
        const stencil_frame frame = stencil_window_frame(&s, pass.strips > 0);
        const auto windows = static_cast<unsigned>(stencil_frame_count(frame));
        const float *from = stencil_grid(run, 0);
        float *to = stencil_grid(run, 1);
        if (pass.depth == 1)
            launch_patches(s, from, to);
        else
            window_kernel<<<windows, STENCIL_WINDOW_TEAM>>>(s, from, to, frame, pass.depth);
        if (pass.strips > 0) {
            launch_strips<STENCIL_STRIP_DEPTH>(s, from, to, pass);
            run->launches++;
        }
        stencil_passed(run, 1);
        steps -= pass.depth;
    }
    return ob_cuda_launched();
}

const ob_variant OB_VARIANTS[] = {
    {.strategy = "fused", .summary = STENCIL_FUSED, .step = fused},
    {},
};
