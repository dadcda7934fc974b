// For CUDA variants: turns the runtime's errors into statuses.
#ifndef OFFBENCH_CUDA_CUH
#define OFFBENCH_CUDA_CUH

#include <offbench/status.h>

#include <cuda_runtime.h>

static inline ob_status ob_cuda_status(cudaError_t error, const char *call) {
    if (error == cudaSuccess)
        return OB_OK;
    (void)cudaGetLastError(); // or the next check would report it again
    return ob_fail(error == cudaErrorMemoryAllocation ? OB_TOO_BIG : OB_FAILED, "%s: %s", call,
                   cudaGetErrorString(error));
}

#define OB_CUDA(call) ob_cuda_status((call), #call)

// Whether the launches so far were accepted.
static inline ob_status ob_cuda_launched() {
    return ob_cuda_status(cudaGetLastError(), "kernel launch");
}

#endif
