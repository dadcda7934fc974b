// The parts of the ob_for_each library. All but ob_run_on_cpu with a serial or OpenMP backend need the lock.
#ifndef OB_FOR_EACH_LIBRARY_H
#define OB_FOR_EACH_LIBRARY_H

#include "backends/backends.h"

#include <offbench/template/built.h>

typedef struct ob_call {
    ob_procedure *procedure;
    const ob_built *built; // NULL for an ordinary function
    char *array;
    size_t count, size;
    const void *arguments;
    size_t argument_bytes;
    ob_settings settings; // with `threads` resolved
} ob_call;

static inline bool ob_is_gpu_backend(ob_backend_id backend) {
    return backend == OB_OMP_TARGET || backend == OB_CUDA;
}

// OB_UNAVAILABLE unless the backend can run the call's procedure (which may be NULL, for any).
ob_status ob_require_backend(ob_backend_id backend, const ob_call *call);

ob_status ob_run_on_cpu(ob_backend_id backend, const ob_call *call);

// Streams the array through the GPU.
ob_status ob_run_on_gpu(ob_backend_id backend, const ob_call *call);

// Works on records that are on the device already.
ob_status ob_run_in_place(ob_backend_id backend, const ob_call *call, void *device);

// Copies between ordinary memory and the device, at the link's rate.
ob_status ob_library_copy(ob_backend_id backend, const ob_settings *settings, void *to, const void *from,
                          size_t bytes, ob_direction direction);

// Frees what streaming keeps from call to call.
ob_status ob_free_streaming(void);

typedef struct ob_kept {
    char *array;
    size_t bytes;
    ob_backend_id backend;
    void *device; // NULL on a CPU backend
    struct ob_kept *next;
} ob_kept;

// The kept array that these bytes overlap; NULL if there is none.
ob_kept *ob_find_kept(const void *array, size_t bytes);

// What the cap leaves beside the kept arrays.
size_t ob_gpu_room(const ob_settings *settings);

ob_status ob_keep_locked(ob_backend_id backend, const ob_settings *settings, void *array, size_t bytes);
ob_status ob_fetch_locked(const ob_settings *settings, void *array);
ob_status ob_drop_locked(void *array);

// Measures, or remembers, which backend suits the call.
ob_status ob_pick_backend(const ob_call *call, ob_backend_id *backend);
void ob_forget_picks(void);

#endif
