// The five backends by name, and what each could do on this machine.
#ifndef OB_BACKENDS_BACKENDS_H
#define OB_BACKENDS_BACKENDS_H

#include "host/backend_names.h"

#include <offbench/backend.h>

#ifdef __cplusplus
extern "C" {
#endif

extern const ob_backend OB_BACKEND_OBJECTS;

typedef struct ob_gpu {
    char name[128];
    char driver[96]; // empty, and the link's figures 0, without the management library
    int capability;  // 90 for sm_90
    int multiprocessors;
    size_t memory_bytes, cache_bytes;
    unsigned link_generation, link_lanes;
} ob_gpu;

typedef struct ob_backend_entry {
    const char *name;
    const ob_backend *backend; // NULL if it isn't built
    const char *build_note;    // what the build left out of it, and how to mend that
    bool for_gpu;

    // Set by ob_backend_open.
    bool tried, usable;
    ob_device device;
    char reason[512]; // why it isn't usable, or has no GPU
} ob_backend_entry;

extern ob_backend_entry ob_backends[OB_BACKEND_COUNT];

// Opens ob_backends[index] unless that has been tried, and returns it: either usable, or with the reason.
// `gpu` is the user's number for it, as CUDA counts. `spin` is how the host waits for the GPU.
const ob_backend_entry *ob_backend_open(int index, int gpu, bool spin);

// The same for them all.
void ob_backends_open(int gpu, bool spin);

// NULL for an unknown name.
const ob_backend_entry *ob_backend_named(const char *name);

static inline bool ob_backend_on_gpu(const ob_backend_entry *entry) {
    return entry->usable && entry->device.place == OB_ON_GPU;
}

// The GPU that opening this backend found, even if the backend can't run on it; otherwise NULL.
const ob_gpu *ob_backend_gpu(const ob_backend_entry *entry);

// Of the GPU that it runs on; otherwise 1.
int ob_backend_multiprocessors(const ob_backend_entry *entry);

// OB_TOO_BIG, with the bytes needed and the bytes there are, unless the backend's memory has `bytes` free.
ob_status ob_backend_require(const ob_backend_entry *entry, size_t bytes, const char *what);

// "cpu", "gpu" or "host-offload".
const char *ob_place_name(ob_place place);

#ifdef __cplusplus
}
#endif
#endif
