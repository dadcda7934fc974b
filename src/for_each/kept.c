// Arrays that stay on a backend between calls.
#include "for_each/library.h"

#include <stdlib.h>

static ob_kept *all;

ob_kept *ob_find_kept(const void *array, size_t bytes) {
    const uintptr_t begin = (uintptr_t)array;
    for (ob_kept *kept = all; kept; kept = kept->next)
        if (begin < (uintptr_t)kept->array + kept->bytes && (uintptr_t)kept->array < begin + bytes)
            return kept;
    return NULL;
}

size_t ob_gpu_room(const ob_settings *settings) {
    size_t room = settings->gpu_memory_bytes ? settings->gpu_memory_bytes : SIZE_MAX;
    for (const ob_kept *kept = all; kept; kept = kept->next)
        if (kept->device)
            room -= kept->bytes < room ? kept->bytes : room;
    return room;
}

static const ob_offload *offload_of(const ob_kept *kept) {
    return ob_backends[kept->backend].backend->offload;
}

static ob_status upload(ob_kept *kept, const ob_settings *settings) {
    if (kept->bytes > ob_gpu_room(settings))
        return ob_fail(OB_TOO_BIG, "keeping the array needs %zu bytes of GPU memory, and the cap leaves %zu",
                       kept->bytes, ob_gpu_room(settings));
    if (settings->gpu_memory_bytes)
        OB_TRY(ob_free_streaming());
    OB_TRY(offload_of(kept)->attach());
    OB_TRY(offload_of(kept)->allocate(kept->bytes, &kept->device));
    return ob_library_copy(kept->backend, settings, kept->device, kept->array, kept->bytes, OB_TO_DEVICE);
}

static ob_status release(ob_kept *kept) {
    const ob_status status = kept->device ? offload_of(kept)->release(kept->device) : OB_OK;
    free(kept);
    return status;
}

ob_status ob_keep_locked(ob_backend_id backend, const ob_settings *settings, void *array, size_t bytes) {
    if (ob_find_kept(array, bytes))
        return ob_fail(OB_BAD_INPUT, "some of this array is kept already; call ob_drop first");
    ob_kept *kept = malloc(sizeof *kept);
    if (!kept)
        return ob_fail(OB_TOO_BIG, "out of memory");
    *kept = (ob_kept){array, bytes, backend, NULL, all};
    const ob_status status = ob_is_gpu_backend(backend) ? upload(kept, settings) : OB_OK;
    if (status == OB_OK)
        all = kept;
    else
        (void)release(kept); // the first failure is the one to report
    return status;
}

static ob_status find_start(const void *array, ob_kept ***link) {
    for (*link = &all; **link; *link = &(**link)->next)
        if ((**link)->array == array)
            return OB_OK;
    return ob_fail(OB_BAD_INPUT, "this isn't an array that was given to ob_keep");
}

ob_status ob_fetch_locked(const ob_settings *settings, void *array) {
    ob_kept **link = NULL;
    OB_TRY(find_start(array, &link));
    const ob_kept *kept = *link;
    return kept->device
               ? ob_library_copy(kept->backend, settings, array, kept->device, kept->bytes, OB_TO_HOST)
               : OB_OK;
}

ob_status ob_drop_locked(void *array) {
    ob_kept **link = NULL;
    OB_TRY(find_start(array, &link));
    ob_kept *kept = *link;
    *link = kept->next;
    return release(kept);
}
