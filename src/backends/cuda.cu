// The CUDA runtime. Kernels go to the default stream.
#include "backends/backends.h"
#include "backends/nvidia.h"
#include "host/pool.h"

#include <offbench/cuda.cuh>

static int device;

static __global__ void probe(int *place) {
    *place = OB_ON_GPU;
}

static ob_status attach() {
    return OB_CUDA(cudaSetDevice(device));
}

static ob_status allocate(size_t bytes, void **memory) {
    return OB_CUDA(cudaMalloc(memory, bytes));
}

static ob_status release(void *memory) {
    return OB_CUDA(cudaFree(memory));
}

static ob_status allocate_pinned(size_t bytes, void **memory) {
    return OB_CUDA(cudaMallocHost(memory, bytes));
}

static ob_status release_pinned(void *memory) {
    return OB_CUDA(cudaFreeHost(memory));
}

// Each thread has a stream of its own, so that copies from several overlap.
static ob_status copy(void *to, const void *from, size_t bytes, ob_direction direction) {
    static const cudaMemcpyKind kinds[] = {cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost,
                                           cudaMemcpyDeviceToDevice};
    OB_TRY(attach());
    OB_TRY(OB_CUDA(cudaMemcpyAsync(to, from, bytes, kinds[direction], cudaStreamPerThread)));
    return OB_CUDA(cudaStreamSynchronize(cudaStreamPerThread));
}

static ob_status fill(void *memory, unsigned char byte, size_t bytes) {
    return OB_CUDA(cudaMemsetAsync(memory, byte, bytes));
}

static ob_status synchronise() {
    OB_TRY(ob_cuda_launched());
    return OB_CUDA(cudaDeviceSynchronize());
}

static ob_status finish_own() {
    OB_TRY(ob_cuda_launched());
    return OB_CUDA(cudaStreamSynchronize(cudaStreamPerThread));
}

static ob_status open_device(int gpu, ob_device *found) {
    device = gpu;
    if (!ob_nvidia_capability())
        return ob_fail(OB_SKIPPED, "the driver has opened no GPU");
    OB_TRY(attach());
    cudaFuncAttributes attributes{};
    const cudaError_t loaded = cudaFuncGetAttributes(&attributes, probe);
    if (loaded == cudaErrorNoKernelImageForDevice || loaded == cudaErrorInvalidDeviceFunction)
        return ob_fail(OB_SKIPPED, "%s", cudaGetErrorString(loaded));
    void *answer = nullptr;
    OB_TRY(allocate(sizeof(int), &answer));
    int place = OB_ON_CPU;
    probe<<<1, 1>>>(static_cast<int *>(answer));
    ob_status status = synchronise();
    if (status == OB_OK)
        status = copy(&place, answer, sizeof place, OB_TO_HOST);
    OB_TRY(release(answer));
    if (status != OB_OK || place != OB_ON_GPU)
        return ob_fail(OB_UNAVAILABLE, "a kernel doesn't run: %s", ob_message());
    *found = {OB_ON_GPU, device};
    return OB_OK;
}

static const ob_offload offload = {
    .attach = attach,
    .allocate = allocate,
    .release = release,
    .allocate_pinned = allocate_pinned,
    .release_pinned = release_pinned,
    .copy = copy,
    .fill = fill,
    .synchronise = synchronise,
    .finish_own = finish_own,
};

const ob_backend ob_cuda_backend = {
    .open = open_device,
    .wake = ob_pool_wake,
    .rest = ob_pool_rest,
    .parallel = ob_pool_run,
    .offload = &offload,
};
