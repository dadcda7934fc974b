// OpenMP target offload through libomptarget: on a GPU, or else on the host offload device.
#include "backends/backends.h"
#include "backends/nvidia.h"
#include "host/machine.h"
#include "host/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <link.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

static int device;
static bool on_host;

// omp_is_initial_device() is 0 on the host offload device too, so ask which image the region runs from.
static ob_place probe(int number) {
    int place = OB_ON_CPU;
#pragma omp target device(number) map(from : place)
    {
#if defined(__NVPTX__) || defined(__AMDGCN__)
        place = OB_ON_GPU;
#else
        place = omp_is_initial_device() ? OB_ON_CPU : OB_ON_HOST_OFFLOAD;
#endif
    }
    return (ob_place)place;
}

// Pinned memory comes from the default device.
static ob_status attach(void) {
    omp_set_default_device(device);
    return OB_OK;
}

// The host offload device copies its image to a file in /tmp to load it, and LLVM 19 never removes that.
static int remove_image_file(struct dl_phdr_info *library, size_t size, void *unused) {
    (void)size, (void)unused;
    if (fnmatch("/tmp/tmpfile_??????", library->dlpi_name, FNM_PATHNAME) == 0)
        (void)unlink(library->dlpi_name); // a failure leaves it, and no more
    return 0;
}

// libomptarget aborts the process if it can't write that file or load it, so the same is tried here first.
static ob_status require_image_room(void) {
    enum { IMAGE_BYTES = 16 << 20 }; // several times the worker's
    char path[] = "/tmp/offbench-XXXXXX";
    const int fd = mkstemp(path);
    int error = errno;
    if (fd >= 0) {
        struct statvfs mount;
        (void)unlink(path);
        error = fstatvfs(fd, &mount) == 0 && (mount.f_flag & ST_NOEXEC) ? EPERM
                                                                        : posix_fallocate(fd, 0, IMAGE_BYTES);
        (void)close(fd);
    }
    return error ? ob_fail(OB_UNAVAILABLE, "the host offload device can't load its code from /tmp: %s",
                           strerror(error))
                 : OB_OK;
}

// libomptarget leaves out the GPUs that have no image and renumbers the rest, so the driver is asked.
static bool is_chosen_gpu(int number) {
    void *memory = omp_target_alloc(1, number);
    const bool chosen = memory && ob_nvidia_holds(memory);
    omp_target_free(memory, number);
    return chosen;
}

// Any use of a device loads its image, so the host offload devices are left alone while a GPU may serve.
// libomptarget has four of those, and numbers devices in descending order of their images' target triples.
static ob_status open_device(int gpu, ob_device *found) {
    (void)gpu; // the driver has opened it
    enum { HOST_DEVICES = 4 };
    const int count = omp_get_num_devices();
    const ob_status room = require_image_room();
    const int safe = room == OB_OK ? count : count - HOST_DEVICES;
    *found = (ob_device){.place = OB_ON_CPU};
    for (int i = 0; i < safe && found->place != OB_ON_GPU; i++) {
#ifdef __aarch64__
        const int number = i;
#else
        const int number = count - 1 - i;
#endif
        const ob_place place = probe(number);
        if (place == OB_ON_GPU ? is_chosen_gpu(number) : found->place == OB_ON_CPU)
            *found = (ob_device){place, number};
        if (found->place == OB_ON_HOST_OFFLOAD && count <= HOST_DEVICES)
            break;
    }
    (void)dl_iterate_phdr(remove_image_file, NULL);
    if (found->place == OB_ON_CPU)
        return room != OB_OK
                   ? room
                   : ob_fail(OB_SKIPPED, "libomptarget finds no device for the images in this build");
    device = found->number;
    on_host = found->place == OB_ON_HOST_OFFLOAD;
    return attach();
}

static ob_status allocate(size_t bytes, void **memory) {
    *memory = omp_target_alloc(bytes, device);
    return *memory ? OB_OK : ob_fail(OB_TOO_BIG, "omp_target_alloc can't allocate %zu bytes", bytes);
}

static ob_status release(void *memory) {
    omp_target_free(memory, device);
    return OB_OK;
}

static ob_status allocate_pinned(size_t bytes, void **memory) {
    *memory = omp_alloc(bytes, llvm_omp_target_host_mem_alloc);
    return *memory ? OB_OK : ob_fail(OB_TOO_BIG, "can't pin %zu bytes of host memory", bytes);
}

static ob_status release_pinned(void *memory) {
    omp_free(memory, llvm_omp_target_host_mem_alloc);
    return OB_OK;
}

static ob_status copy(void *to, const void *from, size_t bytes, ob_direction direction) {
    const int host = omp_get_initial_device();
    if (bytes && omp_target_memcpy(to, from, bytes, 0, 0, direction == OB_TO_HOST ? host : device,
                                   direction == OB_TO_DEVICE ? host : device) != 0)
        return ob_fail(OB_FAILED, "omp_target_memcpy of %zu bytes failed", bytes);
    return OB_OK;
}

static ob_status fill(void *memory, unsigned char byte, size_t bytes) {
    const uint64_t word = byte * UINT64_C(0x0101010101010101);
    const size_t words = bytes / sizeof word;
#pragma omp target teams distribute parallel for device(device) is_device_ptr(memory)
    for (size_t i = 0; i < words + bytes % sizeof word; i++) {
        if (i < words)
            ((uint64_t *)memory)[i] = word;
        else
            ((unsigned char *)memory)[words * sizeof word + (i - words)] = byte;
    }
    return OB_OK;
}

// Target regions end before they return, unless a variant says nowait.
static ob_status synchronise(void) {
#pragma omp taskwait
    return OB_OK;
}

// The host offload device's threads share the CPUs with the pool's, so neither may spin or be bound.
static ob_status wake(int threads) {
    OB_TRY(ob_pool_wake(threads));
    if (!on_host)
        return OB_OK;
    ob_pool_stop_spinning();
    return ob_machine_unbind();
}

static ob_status rest(void) {
    if (on_host)
        (void)omp_pause_resource(omp_pause_soft, omp_get_initial_device()); // nonzero: asleep already
    return ob_pool_rest();
}

static const ob_offload offload = {
    .attach = attach,
    .allocate = allocate,
    .release = release,
    .allocate_pinned = allocate_pinned,
    .release_pinned = release_pinned,
    .copy = copy,
    .fill = fill,
    .synchronise = synchronise,
    .finish_own = synchronise,
};

const ob_backend ob_omp_target_backend = {
    .open = open_device,
    .wake = wake,
    .rest = rest,
    .parallel = ob_pool_run,
    .offload = &offload,
};
