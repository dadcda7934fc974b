// The five backends by name, and what each could do on this machine.
#ifndef OB_BACKENDS_BACKENDS_H
#define OB_BACKENDS_BACKENDS_H

#include <offbench/backend.h>

#ifdef __cplusplus
extern "C" {
#endif

extern const ob_backend ob_serial_backend, ob_pthreads_backend, ob_omp_backend, ob_omp_target_backend,
    ob_cuda_backend;

typedef struct ob_backend_entry {
    const char *name;
    const ob_backend *backend; // NULL if it isn't built
    const char *build_note;    // what the build left out of it, and how to mend that
    bool for_gpu;

    // Set by ob_backends_open.
    bool usable;
    ob_device device;
    char reason[512]; // why it isn't usable, or has no GPU
} ob_backend_entry;

enum { OB_BACKEND_COUNT = 5 };
extern ob_backend_entry ob_backends[OB_BACKEND_COUNT];

// Opens all that are built, once. `gpu` counts as CUDA does. `spin` is how the host waits for the GPU.
void ob_backends_open(int gpu, bool spin);

// NULL for an unknown name.
const ob_backend_entry *ob_backend_named(const char *name);

static inline bool ob_backend_on_gpu(const ob_backend_entry *entry) {
    return entry->usable && entry->device.place == OB_ON_GPU;
}

// "cpu", "gpu" or "host-offload".
const char *ob_place_name(ob_place place);

#ifdef __cplusplus
}
#endif
#endif
