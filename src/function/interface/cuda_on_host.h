// Enough of CUDA to check a port where there is no GPU. It is compiled as C++, with each launch written as
// `kernel % ob_launch_shape(teams, threads)(arguments)`. The teams then run in turn, with one thread each.
#ifndef OB_FUNCTION_CUDA_ON_HOST_H
#define OB_FUNCTION_CUDA_ON_HOST_H

#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN: the names are CUDA's
#define __global__
#define __host__
#define __device__
#define __shared__ static
#define __forceinline__ inline
#define __launch_bounds__(...)

static struct {
    unsigned x;
} blockIdx, gridDim, threadIdx, blockDim = {1};

enum cudaError_t { cudaSuccess, cudaErrorMemoryAllocation };
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice };

static const char *cudaGetErrorString(cudaError_t) {
    return "out of memory";
}
static cudaError_t cudaGetLastError() {
    return cudaSuccess;
}
static cudaError_t cudaGetDeviceCount(int *count) {
    return *count = 1, cudaSuccess;
}
// What was never copied in must show.
static cudaError_t cudaMalloc(void **data, size_t bytes) {
    return (*data = aligned_alloc(256, bytes / 256 * 256 + 256)) ? (memset(*data, 0xFB, bytes), cudaSuccess)
                                                                 : cudaErrorMemoryAllocation;
}
static cudaError_t cudaFree(void *data) {
    return free(data), cudaSuccess;
}
static cudaError_t cudaMallocHost(void **data, size_t bytes) {
    return cudaMalloc(data, bytes);
}
static cudaError_t cudaFreeHost(void *data) {
    return cudaFree(data);
}
static cudaError_t cudaStreamSynchronize(int) {
    return cudaSuccess;
}
static cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind) {
    return memcpy(to, from, bytes), cudaSuccess;
}
static cudaError_t cudaMemsetAsync(void *to, int byte, size_t bytes) {
    return memset(to, byte, bytes), cudaSuccess;
}
// NOLINTEND

static auto ob_launch_shape(unsigned teams, unsigned) {
    return [=](auto... arguments) {
        return [=](auto kernel) {
            for (gridDim.x = teams, blockIdx.x = 0; blockIdx.x < teams; blockIdx.x++)
                kernel(arguments...);
        };
    };
}

template <typename... Parameters, typename Launch>
static void operator%(void (*kernel)(Parameters...), Launch launch) {
    launch(kernel);
}

#endif
