// The public functions: what they refuse, and when they hold the lock.
#include "for_each/library.h"

#include "host/machine.h"
#include "host/pool.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ob_settings settings;
static ob_built *procedures;
static _Thread_local ob_backend_id last_backend = OB_AUTO;

// A default mutex has no errors to report.
static ob_status unlock(ob_status status) {
    (void)pthread_mutex_unlock(&lock);
    return status;
}

// Takes the lock, whatever comes back, and gives the settings with the threads resolved.
static ob_status enter(ob_settings *resolved) {
    (void)pthread_mutex_lock(&lock);
    OB_TRY(ob_machine_open());
    ob_machine_never_bind();
    *resolved = settings;
    resolved->threads = settings.threads ? settings.threads : ob_machine_threads();
    return OB_OK;
}

void ob_register_procedure(ob_built *built) {
    (void)pthread_mutex_lock(&lock);
    built->next = procedures;
    procedures = built;
    (void)unlock(OB_OK);
}

const char *ob_backend_name(ob_backend_id backend) {
    return backend == OB_AUTO                     ? "auto"
           : (unsigned)backend < OB_BACKEND_COUNT ? ob_backends[backend].name
                                                  : "unknown";
}

ob_backend_id ob_last_backend(void) {
    return last_backend;
}

ob_status ob_require_backend(ob_backend_id backend, const ob_call *call) {
    const ob_backend_entry *entry = &ob_backends[backend];
    if (!entry->backend)
        return ob_fail(OB_UNAVAILABLE, "%s isn't built: %s", entry->name, entry->build_note);
    if (!entry->for_gpu)
        return OB_OK;
    if (call->procedure &&
        !(call->built && (backend == OB_CUDA ? call->built->on_cuda : call->built->on_omp_target)))
        return ob_fail(OB_UNAVAILABLE,
                       "this procedure wasn't built for %s: define it with OB_PROCEDURE, and name it "
                       "in offbench_add_procedure",
                       entry->name);
    (void)ob_backend_open((int)backend, call->settings.gpu, true);
    if (ob_backend_on_gpu(entry) || (entry->usable && call->settings.host_offload))
        return OB_OK;
    return ob_fail(OB_UNAVAILABLE, "%s: %s", entry->name, entry->reason);
}

static ob_status check_call(ob_backend_id backend, const ob_call *c) {
    if ((unsigned)backend > OB_AUTO)
        return ob_fail(OB_BAD_INPUT, "there is no backend number %d", (int)backend);
    if (!c->procedure || (c->count && !c->array) || (c->argument_bytes && !c->arguments))
        return ob_fail(OB_BAD_INPUT, "the %s is NULL",
                       !c->procedure           ? "procedure"
                       : c->count && !c->array ? "array"
                                               : "pointer to the arguments");
    if (c->size == 0)
        return ob_fail(OB_BAD_INPUT, "records have a size of 0");
    if (ob_size_mul(c->count, c->size) > PTRDIFF_MAX)
        return ob_fail(OB_BAD_INPUT, "%zu records of %zu bytes are more than any array can hold", c->count,
                       c->size);
    return OB_OK;
}

// Settles the backend, and where a kept array's records are on the device.
static ob_status place_call(ob_backend_id *backend, ob_call *c, void **device) {
    for (const ob_built *built = procedures; built; built = built->next)
        c->built = built->procedure == c->procedure ? built : c->built;
    const size_t bytes = c->count * c->size;
    const ob_kept *kept = ob_find_kept(c->array, bytes);
    if (kept && (c->array < kept->array || c->array + bytes > kept->array + kept->bytes))
        return ob_fail(OB_BAD_INPUT, "these records lie partly inside a kept array and partly outside it");
    if (kept && *backend != OB_AUTO && *backend != kept->backend)
        return ob_fail(OB_BAD_INPUT, "the array is kept on %s; call ob_fetch and ob_drop before using %s",
                       ob_backend_name(kept->backend), ob_backend_name(*backend));
    if (kept)
        *backend = kept->backend;
    else if (*backend == OB_AUTO)
        OB_TRY(ob_pick_backend(c, backend));
    *device = kept && kept->device ? (char *)kept->device + (c->array - kept->array) : NULL;
    return ob_require_backend(*backend, c);
}

ob_status ob_for_each_with(ob_backend_id backend, ob_procedure *procedure, void *array, size_t count,
                           size_t size, const void *arguments, size_t argument_bytes) {
    ob_call call = {procedure, NULL, array, count, size, arguments, argument_bytes};
    OB_TRY(check_call(backend, &call));
    void *device = NULL;
    ob_status status = enter(&call.settings);
    if (status == OB_OK)
        status = place_call(&backend, &call, &device);
    last_backend = backend;
    if (status != OB_OK || count == 0)
        return unlock(status);
    if (ob_is_gpu_backend(backend))
        return unlock(device ? ob_run_in_place(backend, &call, device) : ob_run_on_gpu(backend, &call));
    if (backend == OB_PTHREADS)
        return unlock(ob_run_on_cpu(backend, &call));
    (void)unlock(OB_OK);
    return ob_run_on_cpu(backend, &call);
}

ob_status ob_for_each(ob_backend_id backend, ob_procedure *procedure, void *array, size_t count,
                      size_t size) {
    return ob_for_each_with(backend, procedure, array, count, size, NULL, 0);
}

ob_status ob_keep(ob_backend_id backend, void *array, size_t bytes) {
    if ((unsigned)backend >= OB_AUTO || !array || !bytes)
        return ob_fail(OB_BAD_INPUT,
                       "ob_keep takes a backend other than auto, and an array of at least a byte");
    ob_call call = {0};
    ob_status status = enter(&call.settings);
    if (status == OB_OK)
        status = ob_require_backend(backend, &call);
    return unlock(status == OB_OK ? ob_keep_locked(backend, &call.settings, array, bytes) : status);
}

ob_status ob_fetch(void *array) {
    ob_settings resolved;
    const ob_status status = enter(&resolved);
    return unlock(status == OB_OK ? ob_fetch_locked(&resolved, array) : status);
}

ob_status ob_drop(void *array) {
    ob_settings resolved;
    const ob_status status = enter(&resolved);
    return unlock(status == OB_OK ? ob_drop_locked(array) : status);
}

ob_status ob_configure(const ob_settings *wanted) {
    if (!wanted || wanted->threads < 0 || wanted->threads > OB_MAX_THREADS || wanted->gpu < 0)
        return ob_fail(OB_BAD_INPUT, "ob_configure takes 0 to %d threads, and a GPU's number from 0",
                       OB_MAX_THREADS);
    ob_settings before;
    const ob_status status = enter(&before);
    if (status != OB_OK)
        return unlock(status);
    if (wanted->gpu != before.gpu && (ob_backends[OB_OMP_TARGET].tried || ob_backends[OB_CUDA].tried))
        return unlock(
            ob_fail(OB_BAD_INPUT, "GPU %d is in use already; choose one before the first call", before.gpu));
    settings = *wanted;
    ob_forget_picks();
    return unlock(ob_free_streaming());
}
