// The CUDA side of <offbench/launch_gpu.h>.
#ifndef OFFBENCH_LAUNCH_CUDA_CUH
#define OFFBENCH_LAUNCH_CUDA_CUH

#include <offbench/cuda.cuh>
#include <offbench/launch/team.h>
#include <offbench/variant.h>

static inline cudaStream_t ob_cuda_stream(bool own_queue) {
    return own_queue ? cudaStreamPerThread : cudaStreamLegacy;
}

static inline ob_status ob_launched(ob_run *run) {
    run->launches++;
    return ob_cuda_launched();
}

static inline ob_status ob_gpu_read(const ob_run *, void *host, const void *device, size_t bytes) {
    return OB_CUDA(cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost));
}

static inline ob_status ob_gpu_wait(const ob_run *run) {
    return OB_CUDA(cudaStreamSynchronize(ob_cuda_stream(run->own_queue)));
}

static inline ob_status ob_gpu_zero(const ob_run *run, void *device, size_t bytes) {
    return OB_CUDA(cudaMemsetAsync(device, 0, bytes, ob_cuda_stream(run->own_queue)));
}

// For a kernel that is written out with a thread for each item: the blocks to launch, and a thread's item.
static inline unsigned ob_cuda_blocks(int64_t items, int threads) {
    return static_cast<unsigned>(ob_max(ob_pieces(items, threads), 1));
}
static inline __device__ int64_t ob_cuda_item() {
    return int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

// The default stream runs one kernel at a time, whichever threads launch them.
#define OB_ONE_AT_A_TIME

#define OB_DEFINE_LAUNCH(launch, body, arguments, memory, threads, teams_each)                               \
    static __global__ void __launch_bounds__(threads, teams_each)                                            \
        OB_PART(launch, kernel)(const arguments a) {                                                         \
        __shared__ memory shared;                                                                            \
        const ob_team team = {static_cast<int>(blockIdx.x), static_cast<int>(gridDim.x),                     \
                              static_cast<int>(threadIdx.x), threads};                                       \
        body(&a, team, &shared);                                                                             \
    }                                                                                                        \
    static inline ob_status launch(ob_run *run, bool own_queue, int64_t teams, const arguments *a) {         \
        if (teams <= 0 || teams > INT32_MAX)                                                                 \
            return ob_refuse_teams(teams);                                                                   \
        OB_PART(launch,                                                                                      \
                kernel)<<<static_cast<unsigned>(teams), threads, 0, ob_cuda_stream(own_queue)>>>(*a);        \
        return ob_launched(run);                                                                             \
    }

#endif
