// The rates of copies between host and GPU: one copy between warm buffers, its latency included.
#include "backends/link.h"
#include "backends/ceilings/measure.h"
#include "backends/staging.h"
#include "host/machine.h"

enum { BOTH_BYTES = 64 << 20, PIN_BYTES = 16 << 20 };

typedef struct job {
    const ob_backend *backend;
    char *host, *device;
    size_t bytes;
    ob_direction direction;
    ob_staging staging; // open for the staged kinds alone
    ob_failure failure;
} job;

static ob_status copy(const job *j, size_t at, size_t bytes, ob_direction direction) {
    char *to = (direction == OB_TO_DEVICE ? j->device : j->host) + at;
    const char *from = (direction == OB_TO_DEVICE ? j->host : j->device) + at;
    return j->staging.pinned ? ob_staged_copy(&j->staging, to, from, bytes, direction)
                             : j->backend->offload->copy(to, from, bytes, direction);
}

static ob_status copy_one_way(void *argument) {
    const job *j = argument;
    return copy(j, 0, j->bytes, j->direction);
}

static void copy_half(void *argument, int thread, int threads) {
    job *j = argument;
    const ob_range half = ob_share(j->bytes, thread, threads);
    if (copy(j, half.begin, half.end - half.begin, thread ? OB_TO_DEVICE : OB_TO_HOST) != OB_OK)
        ob_failure_keep(&j->failure);
}

static ob_status copy_both_ways(void *argument) {
    job *j = argument;
    j->backend->parallel(copy_half, j);
    return ob_failure_status(&j->failure);
}

// Tried once, since a runtime may hand out the same pages again, which no case's first allocation gets.
static ob_status measure_pinning(const ob_offload *offload, double *value) {
    void *memory = NULL;
    const double start_s = ob_now_s();
    OB_TRY(offload->allocate_pinned(PIN_BYTES, &memory));
    *value = PIN_BYTES / (ob_now_s() - start_s);
    return offload->release_pinned(memory);
}

ob_status ob_measure_link(const ob_ceiling_request *request, double *value) {
    const ob_ceiling_kind kind = request->kind;
    const ob_backend *backend = request->entry->backend;
    if (kind == OB_PIN_RATE)
        return measure_pinning(backend->offload, value);
    const bool pinned = kind == OB_LINK_IN || kind == OB_LINK_OUT || kind == OB_LINK_BOTH;
    const bool in = kind == OB_LINK_IN || kind == OB_DIRECT_IN || kind == OB_STAGED_IN;
    size_t bytes =
        request->bytes && request->bytes < OB_LARGEST_COPY_BYTES ? request->bytes : OB_LARGEST_COPY_BYTES;
    if (kind == OB_LINK_BOTH)
        bytes = BOTH_BYTES;
    void *host = NULL, *device = NULL;
    OB_TRY(ob_kept_memory(request->entry, pinned ? OB_KEPT_PINNED : OB_KEPT_PAGEABLE, bytes, &host));
    OB_TRY(ob_kept_memory(request->entry, OB_KEPT_DEVICE, bytes, &device));
    job j = {.backend = backend,
             .host = host,
             .device = device,
             .bytes = bytes,
             .direction = in ? OB_TO_DEVICE : OB_TO_HOST};
    ob_status status = OB_OK;
    if (kind == OB_STAGED_IN || kind == OB_STAGED_OUT) {
        OB_TRY(ob_staging_open(&j.staging, backend->offload, bytes, request->threads));
        if (j.staging.threads < 2)
            status = backend->wake(1); // as a case does
    }
    double least_s = 0;
    if (status == OB_OK)
        status = ob_least_time(kind == OB_LINK_BOTH ? copy_both_ways : copy_one_way, &j, &least_s);
    OB_TRY(ob_staging_close(&j.staging));
    OB_TRY(status);
    *value = (double)bytes / least_s;
    return OB_OK;
}
