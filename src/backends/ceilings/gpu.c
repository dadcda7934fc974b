// A GPU backend's bandwidths, arithmetic rates and latencies. A launch that measures a rate lasts about a
// millisecond, so that its own latency is 1% of it.
#include "backends/ceilings/kernels.h"
#include "backends/ceilings/measure.h"

enum { QUEUED = 128, PIECE_BYTES = OB_CEILING_PIECE * sizeof(ob_float4) };

typedef struct job {
    const ob_backend_entry *entry;
    ob_ceiling_kind kind;
    void *memory;
    unsigned pieces, teams;
} job;

static ob_status launch_and_wait(void *argument) {
    const job *j = argument;
    const ob_ceiling_kernels *kernels = ob_kernels_of(j->entry);
    if (j->pieces)
        kernels->move(j->kind, j->memory, j->pieces, j->teams);
    else if (j->teams)
        (j->kind == OB_FLOAT32_RATE ? kernels->float32 : kernels->float64)(j->memory, j->teams);
    else
        for (int i = 0; i < (j->kind == OB_QUEUED_LAUNCH_TIME ? QUEUED : 1); i++)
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
    job j = {request->entry, request->kind, NULL, (unsigned)pieces, (unsigned)(passes * pieces)};
    double least_s = 0;
    OB_TRY(ob_kept_memory(j.entry, OB_KEPT_DEVICE, (size_t)bytes, &j.memory));
    OB_TRY(ob_least_time(launch_and_wait, &j, &least_s));
    *value = ob_bandwidth_moves(j.kind) * j.teams * (double)team_bytes / least_s;
    return OB_OK;
}

ob_status ob_measure_gpu_arithmetic(const ob_ceiling_request *request, double *value) {
    const int teams = ob_backend_on_gpu(request->entry) ? 24 * ob_backend_multiprocessors(request->entry) : 1;
    job j = {.entry = request->entry, .kind = request->kind, .teams = (unsigned)teams};
    double least_s = 0;
    OB_TRY(
        ob_kept_memory(j.entry, OB_KEPT_DEVICE, (size_t)teams * OB_CEILING_TEAM * sizeof(float), &j.memory));
    OB_TRY(ob_least_time(launch_and_wait, &j, &least_s));
    *value = 2.0 * OB_CEILING_CHAINS * OB_CEILING_ROUNDS * OB_CEILING_TEAM * teams / least_s;
    return OB_OK;
}

ob_status ob_measure_gpu_latency(const ob_ceiling_request *request, double *value) {
    job j = {.entry = request->entry, .kind = request->kind};
    if (j.kind == OB_BARRIER_TIME)
        return ob_fail(OB_SKIPPED, "%s has no barrier", j.entry->name);
    OB_TRY(ob_least_time(launch_and_wait, &j, value));
    *value /= j.kind == OB_QUEUED_LAUNCH_TIME ? QUEUED : 1;
    return OB_OK;
}
