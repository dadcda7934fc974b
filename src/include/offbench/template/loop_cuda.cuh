// A loop's variant on cuda. Included after the user's file.
#include <offbench/cuda.cuh>
#include <offbench/template/loop_common.h>

enum { LOOP_TEAM = 128, LOOP_REDUCING_BLOCKS = 4096 };

// The block's reduction, in its first thread.
static __device__ double loop_reduce_block(double total) {
    __shared__ double totals[LOOP_TEAM];
    totals[threadIdx.x] = total;
    for (unsigned half = LOOP_TEAM / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            totals[threadIdx.x] = total = ob_reduced(LOOP_REDUCE, total, totals[threadIdx.x + half]);
    }
    return total;
}

static __global__ void loop_kernel(const loop_data d, double *totals) {
    double total = ob_reduction_start(LOOP_REDUCE);
    for (int64_t i = int64_t{blockIdx.x} * LOOP_TEAM + threadIdx.x; i < d.n;
         i += int64_t{gridDim.x} * LOOP_TEAM)
        total = loop_iterate(&d, i, total);
    if (LOOP_REDUCE != 0)
        total = loop_reduce_block(total);
    if (LOOP_REDUCE != 0 && threadIdx.x == 0)
        totals[blockIdx.x] = total;
}

static __global__ void loop_last_kernel(const double *totals, unsigned count, double *result) {
    double total = ob_reduction_start(LOOP_REDUCE);
    for (unsigned i = threadIdx.x; i < count; i += LOOP_TEAM)
        total = ob_reduced(LOOP_REDUCE, total, totals[i]);
    total = loop_reduce_block(total);
    if (threadIdx.x == 0)
        *result = total;
}

static ob_status loop_prepare(ob_run *run) {
    return ob_scratch(run, LOOP_REDUCING_BLOCKS * sizeof(double), &run->state);
}

static ob_status loop_plain(ob_run *run, int64_t steps) {
    const loop_data d = loop_data_of(run->problem, run->buffers);
    const auto blocks = static_cast<unsigned>(
        ob_clamp(ob_pieces(d.n, LOOP_TEAM), 1, LOOP_REDUCE != 0 ? LOOP_REDUCING_BLOCKS : INT32_MAX));
    auto *totals = static_cast<double *>(run->state);
    for (int64_t step = 0; step < steps; step++) {
        loop_kernel<<<blocks, LOOP_TEAM>>>(d, totals);
        if (LOOP_REDUCE != 0) {
            loop_last_kernel<<<1, LOOP_TEAM>>>(totals, blocks,
                                               static_cast<double *>(run->buffers[LOOP_RESULT]));
            run->launches++;
        }
    }
    OB_TRY(ob_cuda_launched());
    return loop_passed(run, steps);
}

const ob_variant OB_VARIANTS[] = {
    {.strategy = "plain", .summary = LOOP_PLAIN, .step = loop_plain, .prepare = loop_prepare},
    {},
};
