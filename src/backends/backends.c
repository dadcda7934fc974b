#include "backends/backends.h"

#include "backends/nvidia.h"
#include "host/text.h"
#include "host/worker_start.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define ENTRY(its_name, its_for_gpu, its_backend, kernels, note)                                             \
    {.name = (its_name), .for_gpu = (its_for_gpu), .backend = (its_backend), .build_note = (note)},
ob_backend_entry ob_backends[OB_BACKEND_COUNT] = {OB_BACKEND_TABLE(ENTRY)};

// LeakSanitizer's hook, in a build that has it: the OpenMP runtimes keep memory to the end.
__attribute__((weak)) const char *__lsan_default_suppressions(void) {
    return "leak:libomptarget\nleak:libomp.so\nleak:libLLVM\n";
}

// The build's note serves unless it is about other cards.
static ob_text explain_missing_image(const ob_backend_entry *entry) {
    enum { LLVM_19_NEWEST = 90 };
    const int capability = ob_nvidia_capability();
    const char *note = entry->build_note;
    if (*note && (!strstr(note, "sm_") || strstr(note, ob_format("sm_%d", capability).s)))
        return ob_format("no image for this GPU: %s", note);
    return ob_format(
        "no image for this GPU: add %d to OFFBENCH_GPU_ARCHS and rebuild%s", capability,
        capability > LLVM_19_NEWEST ? ", with Clang 21 or later for omp-target and CUDA 12.8 or later" : "");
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
    const ob_status status = entry->backend->open(ob_visible_gpu(gpu), &entry->device);
    if (status != OB_OK && driver != OB_OK)
        return status == OB_SKIPPED ? ob_fail(OB_UNAVAILABLE, "%s", entry->reason)
                                    : ob_fail(OB_UNAVAILABLE, "%s; %s", entry->reason, ob_message());
    if (status == OB_SKIPPED)
        return ob_fail(OB_UNAVAILABLE, "%s", explain_missing_image(entry).s);
    OB_TRY(status);
    if (driver == OB_OK && entry->device.place != OB_ON_GPU)
        (void)snprintf(entry->reason, sizeof entry->reason, "%.511s", explain_missing_image(entry).s);
    return OB_OK;
}

const ob_backend_entry *ob_backend_open(int index, int gpu, bool spin) {
    ob_backend_entry *entry = &ob_backends[index];
    if (entry->tried)
        return entry;
    entry->tried = true;
    entry->usable = open_backend(entry, gpu, spin) == OB_OK;
    if (!entry->usable)
        (void)snprintf(entry->reason, sizeof entry->reason, "%s", ob_message());
    return entry;
}

void ob_backends_open(int gpu, bool spin) {
    for (int i = 0; i < OB_BACKEND_COUNT; i++)
        (void)ob_backend_open(i, gpu, spin);
}

const ob_backend_entry *ob_backend_named(const char *name) {
    const int index = ob_backend_index(name);
    return index < 0 ? NULL : &ob_backends[index];
}

const ob_gpu *ob_backend_gpu(const ob_backend_entry *entry) {
    return entry->for_gpu && entry->tried ? ob_nvidia_gpu() : NULL;
}

int ob_backend_multiprocessors(const ob_backend_entry *entry) {
    return ob_backend_on_gpu(entry) ? ob_nvidia_multiprocessors() : 1;
}

ob_status ob_backend_require(const ob_backend_entry *entry, size_t bytes, const char *what) {
    return ob_backend_on_gpu(entry) ? ob_nvidia_require(bytes, what) : ob_host_require(bytes, what);
}

const char *ob_place_name(ob_place place) {
    static const char *const names[] = {"cpu", "gpu", "host-offload"};
    return names[place];
}
