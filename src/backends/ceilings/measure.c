#include "backends/ceilings/measure.h"

#include "backends/ceilings/kernels.h"
#include "host/machine.h"
#include "host/pool.h"

#include <math.h>
#include <stdlib.h>

typedef struct kept_memory {
    const ob_offload *offload; // that allocated it
    void *memory;
    size_t bytes;
} kept_memory;

static kept_memory kept[OB_KEPT_KINDS];

const ob_ceiling_kernels *ob_kernels_of(const ob_backend_entry *entry) {
#define KERNELS(name, for_gpu, backend, kernels, note) kernels,
    static const ob_ceiling_kernels *const all[OB_BACKEND_COUNT] = {OB_BACKEND_TABLE(KERNELS)};
    return all[entry - ob_backends];
}

static ob_status release(ob_kept_kind kind) {
    const kept_memory k = kept[kind];
    kept[kind] = (kept_memory){0};
    if (k.memory && kind != OB_KEPT_PAGEABLE)
        return (kind == OB_KEPT_PINNED ? k.offload->release_pinned : k.offload->release)(k.memory);
    free(k.memory);
    return OB_OK;
}

static ob_status allocate(const ob_backend_entry *entry, ob_kept_kind kind, size_t bytes) {
    enum { FILL = 0x3D }; // as a float, 0.046
    const char *what = "measuring a ceiling";
    const ob_offload *offload = entry->backend->offload;
    void *memory = NULL;
    OB_TRY(kind == OB_KEPT_DEVICE ? ob_backend_require(entry, bytes, what) : ob_host_require(bytes, what));
    if (kind == OB_KEPT_PAGEABLE)
        OB_TRY(ob_host_allocate(bytes, what, &memory));
    else
        OB_TRY((kind == OB_KEPT_PINNED ? offload->allocate_pinned : offload->allocate)(bytes, &memory));
    kept[kind] = (kept_memory){offload, memory, bytes};
    if (kind == OB_KEPT_DEVICE) {
        OB_TRY(offload->fill(memory, FILL, bytes));
        return offload->synchronise();
    }
    ob_transfer_job touch = {.to = memory, .byte = FILL, .bytes = bytes};
    entry->backend->parallel(ob_copy_share, &touch);
    return OB_OK;
}

ob_status ob_kept_memory(const ob_backend_entry *entry, ob_kept_kind kind, size_t bytes, void **memory) {
    if (kept[kind].bytes < bytes || kept[kind].offload != entry->backend->offload) {
        OB_TRY(release(kind));
        OB_TRY(allocate(entry, kind, bytes));
    }
    *memory = kept[kind].memory;
    return OB_OK;
}

ob_status ob_release_ceilings(void) {
    ob_release_cpu_bandwidth();
    for (int kind = 0; kind < OB_KEPT_KINDS; kind++)
        OB_TRY(release((ob_kept_kind)kind));
    return OB_OK;
}

ob_status ob_least_time(ob_attempt *attempt, void *argument, double *least_s) {
    *least_s = INFINITY;
    OB_TRY(attempt(argument)); // it may load a kernel, which would use up the time
    const double end_s = ob_now_s() + 3e-3;
    for (int tries = 0; tries < 2 || ob_now_s() < end_s; tries++) {
        const double start_s = ob_now_s();
        OB_TRY(attempt(argument));
        *least_s = fmin(*least_s, ob_now_s() - start_s);
    }
    return OB_OK;
}

typedef ob_status measurer(const ob_ceiling_request *request, double *value);

// NULL where the backend has no such ceiling.
static measurer *measurer_of(const ob_backend *backend, ob_ceiling_kind kind) {
    switch (kind) {
    case OB_READ_BANDWIDTH:
    case OB_COPY_BANDWIDTH:
    case OB_TRIAD_BANDWIDTH:
    case OB_UPDATE_BANDWIDTH: return backend->offload ? ob_measure_gpu_bandwidth : ob_measure_cpu_bandwidth;
    case OB_FLOAT32_RATE:
    case OB_FLOAT64_RATE: return backend->offload ? ob_measure_gpu_arithmetic : ob_measure_cpu_arithmetic;
    case OB_LAUNCH_TIME:
    case OB_QUEUED_LAUNCH_TIME:
    case OB_BARRIER_TIME:
        return backend->offload ? ob_measure_gpu_latency : backend->threaded ? ob_measure_cpu_latency : NULL;
    default: return backend->offload ? ob_measure_link : NULL;
    }
}

static int host_threads(const ob_backend *backend, ob_ceiling_kind kind, int threads) {
    if (backend->threaded || kind == OB_STAGED_IN || kind == OB_STAGED_OUT)
        return threads;
    return kind == OB_LINK_BOTH ? 2 : 1;
}

ob_status ob_measure_ceiling(const ob_backend_entry *entry, ob_ceiling_kind kind, int threads, size_t bytes,
                             double *value) {
    if (!entry->usable)
        return ob_fail(OB_UNAVAILABLE, "%s isn't open: %s", entry->name, entry->reason);
    if ((unsigned)kind >= OB_CEILING_KINDS || threads < 1 || threads > OB_MAX_THREADS)
        return ob_fail(OB_BAD_INPUT, "there is no ceiling of kind %d on %d threads", (int)kind, threads);
    const ob_backend *backend = entry->backend;
    measurer *measure = measurer_of(backend, kind);
    if (!measure)
        return ob_fail(OB_SKIPPED, "%s has no such ceiling", entry->name);
    const ob_ceiling_request request = {entry, kind, host_threads(backend, kind, threads), bytes};
    ob_status status = backend->wake(request.threads);
    if (status == OB_OK)
        status = measure(&request, value);
    OB_TRY(backend->rest());
    return status;
}
