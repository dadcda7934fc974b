// A procedure's build for CUDA. Included after the user's header.
#include <offbench/cuda.cuh>
#include <offbench/template/built.h>

static __global__ void each_record(char *__restrict__ array, size_t count, size_t size,
                                   const void *__restrict__ arguments) {
    for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count;
         i += size_t{gridDim.x} * blockDim.x)
        OB_BODY(array + i * size, arguments);
}

ob_status OB_ON_CUDA(void *array, size_t count, size_t size, const void *arguments, int /*device*/) {
    const int team = 128;
    const auto blocks =
        static_cast<unsigned>(ob_clamp(ob_pieces(static_cast<int64_t>(count), team), 1, INT32_MAX));
    each_record<<<blocks, team, 0, cudaStreamPerThread>>>(static_cast<char *>(array), count, size, arguments);
    return ob_cuda_launched();
}
