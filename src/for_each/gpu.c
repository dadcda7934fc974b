// A call on a GPU backend.
#include "for_each/library.h"

#include "backends/pipeline.h"
#include "backends/staging.h"
#include "host/pool.h"

// Pinning takes longer than a small call does, so the buffers stay for the next.
static struct {
    const ob_offload *offload;
    size_t bytes, argument_bytes;
    void *device, *pinned, *arguments;
} held;

ob_status ob_free_streaming(void) {
    void *device = held.device, *pinned = held.pinned, *arguments = held.arguments;
    held.device = held.pinned = held.arguments = NULL;
    held.bytes = held.argument_bytes = 0;
    if (device)
        OB_TRY(held.offload->release(device));
    if (arguments)
        OB_TRY(held.offload->release(arguments));
    return pinned ? held.offload->release_pinned(pinned) : OB_OK;
}

// Makes sure of `bytes` on each side, and uploads the arguments.
static ob_status hold(const ob_offload *offload, size_t bytes, const ob_call *call) {
    if (offload != held.offload || bytes > held.bytes || call->argument_bytes > held.argument_bytes) {
        OB_TRY(ob_free_streaming());
        held.offload = offload;
        if (bytes) {
            OB_TRY(offload->allocate(bytes, &held.device));
            OB_TRY(offload->allocate_pinned(bytes, &held.pinned));
        }
        if (call->argument_bytes)
            OB_TRY(offload->allocate(call->argument_bytes, &held.arguments));
        held.bytes = bytes;
        held.argument_bytes = call->argument_bytes;
    }
    return call->argument_bytes
               ? offload->copy(held.arguments, call->arguments, call->argument_bytes, OB_TO_DEVICE)
               : OB_OK;
}

typedef struct launch {
    ob_backend_id backend;
    const ob_call *call;
} launch;

static ob_status process(const void *argument, void *device, size_t count) {
    const launch *l = argument;
    ob_loop_of *loop = l->backend == OB_CUDA ? l->call->built->on_cuda : l->call->built->on_omp_target;
    const ob_backend_entry *entry = &ob_backends[l->backend];
    ob_run run = {.device = entry->device.number,
                  .multiprocessors = ob_backend_multiprocessors(entry),
                  .own_queue = true};
    return loop(&run, device, count, l->call->size, l->call->argument_bytes ? held.arguments : NULL);
}

ob_status ob_run_on_gpu(ob_backend_id backend, const ob_call *call) {
    const ob_offload *offload = ob_backends[backend].backend->offload;
    // Even on one core, lanes that wait for the link or the GPU overlap.
    const int threads = call->settings.threads < 3 ? 3 : call->settings.threads;
    ob_pipeline pipeline;
    OB_TRY(offload->attach());
    const launch l = {backend, call};
    const ob_rows rows = {call->array, call->count, call->size, call->size, process, &l};
    OB_TRY(ob_pipeline_plan(&pipeline, offload, &rows, threads, ob_gpu_room(&call->settings)));
    OB_TRY(hold(offload, (size_t)pipeline.lanes * pipeline.lane_bytes, call));
    pipeline.device = held.device;
    pipeline.staging = held.pinned;
    ob_status status = ob_pool_wake(pipeline.lanes > 1 ? threads : 1);
    if (status == OB_OK)
        status = ob_pipeline_run(&pipeline, &rows);
    OB_TRY(ob_pool_rest());
    return status;
}

ob_status ob_run_in_place(ob_backend_id backend, const ob_call *call, void *device) {
    const ob_offload *offload = ob_backends[backend].backend->offload;
    const launch l = {backend, call};
    OB_TRY(offload->attach());
    OB_TRY(hold(offload, 0, call));
    OB_TRY(process(&l, device, call->count));
    return offload->finish_own();
}

ob_status ob_library_copy(ob_backend_id backend, const ob_settings *settings, void *to, const void *from,
                          size_t bytes, ob_direction direction) {
    enum { STAGING_WORTH_BYTES = 256 << 20 }; // below this, pinning costs more than staging saves
    const ob_offload *offload = ob_backends[backend].backend->offload;
    if (bytes < STAGING_WORTH_BYTES)
        return offload->copy(to, from, bytes, direction);
    ob_staging staging;
    OB_TRY(offload->attach());
    OB_TRY(ob_staging_open(&staging, offload, bytes, settings->threads));
    ob_status status = ob_pool_wake(settings->threads);
    if (status == OB_OK)
        status = ob_staged_copy(&staging, to, from, bytes, direction);
    const ob_status closed = ob_staging_close(&staging);
    OB_TRY(ob_pool_rest());
    return status == OB_OK ? closed : status;
}
