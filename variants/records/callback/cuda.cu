#include "gpu.h"

static __device__ void change_record(uint32_t *words, int count, int64_t work) {
    records_change(words, count, work);
}

// The host can't take a device function's address, so it reads it from here.
__device__ records_procedure *records_cuda_procedure = change_record;

static ob_status find_procedure(ob_run *run) {
    return OB_CUDA(
        cudaMemcpyFromSymbol(static_cast<void *>(&run->state), records_cuda_procedure, sizeof run->state));
}
