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
                             static_cast<int>(threadIdx.x), static_cast<int>(blockDim.x));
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
static __global__ void __launch_bounds__(STENCIL_STRIP_TEAM, STENCIL_STRIPS_RESIDENT)
    strip_kernel(const stencil s, const float *__restrict__ from, float *__restrict__ to,
                 const stencil_pass pass) {
    // Steps take turns with two rows, so one barrier a step is enough.
    __shared__ ob_float4 handed[2][STENCIL_STRIP_TEAM];
    const auto lane = static_cast<int>(threadIdx.x);
    const int next = (lane + 1) % STENCIL_STRIP_TEAM;
    const int strip = static_cast<int>(blockIdx.x), rows = stencil_strip_rows(&pass, strip);
    stencil_lane own;
    stencil_lane_start(&own, &s, from, to, &pass, strip, lane, Depth, Aligned);
    for (int row = 0; row < rows; row += STENCIL_STRIP_AHEAD) {
        OB_UNROLL
        for (int slot = 0; slot < STENCIL_STRIP_AHEAD; slot++) {
            ob_float4 quad = stencil_lane_take(&own, &s, slot, Aligned);
            OB_UNROLL
            for (int step = 0; step < Depth; step++) {
                handed[step % 2][lane] = quad;
                __syncthreads();
                quad = stencil_feed(s.weights, &own.steps[step], quad, handed[step % 2][next]);
            }
            stencil_lane_give(&own, &s, quad, row + slot >= 4 * Depth && row + slot < rows, Aligned);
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
        const auto threads = static_cast<unsigned>(stencil_window_threads(windows, run->multiprocessors));
        const float *from = stencil_grid(run, 0);
        float *to = stencil_grid(run, 1);
        if (pass.depth == 1)
            launch_patches(s, from, to);
        else
            window_kernel<<<windows, threads>>>(s, from, to, frame, pass.depth);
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
