#include "backends/backends.h"

#include "backend_info.h"
#include "backends/nvidia.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

ob_backend_entry ob_backends[OB_BACKEND_COUNT] = {
    {.name = "serial", .backend = &ob_serial_backend, .build_note = ""},
    {.name = "pthreads", .backend = &ob_pthreads_backend, .build_note = ""},
    {.name = "omp", .backend = OB_OMP_BACKEND, .build_note = OB_OMP_NOTE},
    {.name = "omp-target",
     .backend = OB_OMP_TARGET_BACKEND,
     .build_note = OB_OMP_TARGET_NOTE,
     .for_gpu = true},
    {.name = "cuda", .backend = OB_CUDA_BACKEND, .build_note = OB_CUDA_NOTE, .for_gpu = true},
};

// LeakSanitizer's hook, in a build that has it: the OpenMP runtimes keep memory to the end.
__attribute__((weak)) const char *__lsan_default_suppressions(void) {
    return "leak:libomptarget\nleak:libomp.so\nleak:libLLVM\n";
}

static ob_status open_backend(ob_backend_entry *entry, int gpu, bool spin) {
    if (!entry->backend)
        return ob_fail(OB_UNAVAILABLE, "not built: %s", entry->build_note);
    if (!entry->for_gpu)
        return OB_OK;
    // One switch keeps a whole run off the GPU, so it covers cuda too.
    const char *offload = getenv("OMP_TARGET_OFFLOAD");
    if (offload && strcasecmp(offload, "disabled") == 0)
        return ob_fail(OB_UNAVAILABLE, "OMP_TARGET_OFFLOAD=disabled turns the GPU backends off");
    const ob_status driver = ob_nvidia_open(gpu, spin);
    if (driver != OB_OK)
        (void)snprintf(entry->reason, sizeof entry->reason, "no GPU: %s", ob_message());
    const ob_status status = entry->backend->open(gpu, &entry->device);
    if (status != OB_OK)
        return driver == OB_OK ? status : ob_fail(OB_UNAVAILABLE, "%s", entry->reason);
    if (driver == OB_OK && entry->device.place != OB_ON_GPU)
        (void)snprintf(entry->reason, sizeof entry->reason, "no image for this GPU: %s",
                       *entry->build_note ? entry->build_note
                                          : "set OFFBENCH_GPU_ARCHS to its compute capability and rebuild");
    return OB_OK;
}

void ob_backends_open(int gpu, bool spin) {
    static bool opened;
    for (int i = 0; i < OB_BACKEND_COUNT && !opened; i++) {
        ob_backend_entry *entry = &ob_backends[i];
        entry->usable = open_backend(entry, gpu, spin) == OB_OK;
        if (!entry->usable)
            (void)snprintf(entry->reason, sizeof entry->reason, "%s", ob_message());
    }
    opened = true;
}

const ob_backend_entry *ob_backend_named(const char *name) {
    for (int i = 0; i < OB_BACKEND_COUNT; i++)
        if (strcmp(ob_backends[i].name, name) == 0)
            return &ob_backends[i];
    return NULL;
}

const char *ob_place_name(ob_place place) {
    static const char *const names[] = {"cpu", "gpu", "host-offload"};
    return names[place];
}
