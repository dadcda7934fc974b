// A GPU backend's bandwidths, arithmetic rates and latencies. A launch that measures a rate lasts about a
// millisecond, so that its own latency is 1% of it.
#include "backends/ceilings/kernels.h"
#include "backends/ceilings/measure.h"

#include <offbench/kernel.h>

enum { QUEUED = 128, PIECE_BYTES = OB_CEILING_PIECE * sizeof(ob_float4) };

typedef struct job {
    const ob_backend_entry *entry;
    int64_t teams; // 0 for the empty kernel
    ob_ceiling_work work;
} job;

static ob_status launch_and_wait(void *argument) {
    const job *j = argument;
    const ob_ceiling_kernels *kernels = ob_kernels_of(j->entry);
    ob_run run = {.device = j->entry->device.number};
    if (j->teams)
        OB_TRY(kernels->launch(&run, j->teams, j->work));
    else
        for (int i = 0; i < (j->work.kind == OB_QUEUED_LAUNCH_TIME ? QUEUED : 1); i++)
            kernels->empty();
    return j->entry->backend->offload->synchronise();
}

ob_status ob_measure_gpu_bandwidth(const ob_ceiling_request *request, double *value) {
    const int64_t multiprocessors = ob_backend_multiprocessors(request->entry);
    // A smaller set is in the same cache, but would leave multiprocessors idle, or stay in their own caches.
    const int64_t least_bytes = multiprocessors * 4 * PIECE_BYTES, most_bytes = 1 << 30;
    const int64_t bytes =
        ob_max(request->bytes < (size_t)most_bytes ? (int64_t)request->bytes : most_bytes, least_bytes);
    const int64_t team_bytes = (int64_t)ob_bandwidth_arrays(request->kind) * PIECE_BYTES,
                  pieces = bytes / team_bytes;
    const int64_t passes = ob_pieces(multiprocessors * (32 << 20), pieces * team_bytes);
    job j = {request->entry, passes * pieces, {request->kind, (unsigned)pieces}};
    double least_s = 0;
    OB_TRY(ob_kept_memory(j.entry, OB_KEPT_DEVICE, (size_t)bytes, &j.work.memory));
    OB_TRY(ob_least_time(launch_and_wait, &j, &least_s));
    *value = ob_bandwidth_moves(request->kind) * (double)j.teams * (double)team_bytes / least_s;
    return OB_OK;
}

ob_status ob_measure_gpu_arithmetic(const ob_ceiling_request *request, double *value) {
    const int teams = ob_backend_on_gpu(request->entry) ? 24 * ob_backend_multiprocessors(request->entry) : 1;
    job j = {request->entry, teams, {request->kind}};
    double least_s = 0;
    OB_TRY(ob_kept_memory(j.entry, OB_KEPT_DEVICE, (size_t)teams * OB_CEILING_TEAM * sizeof(float),
                          &j.work.memory));
    OB_TRY(ob_least_time(launch_and_wait, &j, &least_s));
    *value = 2.0 * OB_CEILING_CHAINS * OB_CEILING_ROUNDS * OB_CEILING_TEAM * teams / least_s;
    return OB_OK;
}

// A barrier is cheapest among the fewest teams, and a small problem launches few.
ob_status ob_measure_gpu_latency(const ob_ceiling_request *request, double *value) {
    const ob_ceiling_kind kind = request->kind;
    job j = {request->entry, kind == OB_BARRIER_TIME ? 2 : 0, {kind}};
    OB_TRY(ob_least_time(launch_and_wait, &j, value));
    *value /= kind == OB_BARRIER_TIME ? OB_CEILING_BARRIERS : kind == OB_QUEUED_LAUNCH_TIME ? QUEUED : 1;
    return OB_OK;
}
