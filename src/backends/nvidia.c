#include "backends/nvidia.h"

#include "host/worker_start.h"

#include <dlfcn.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

// Values from cuda.h and nvml.h, which the driver's ABI fixes.
enum { CONTEXT_SPIN = 1, CONTEXT_BLOCK = 4 };
enum { MULTIPROCESSORS = 16, L2_BYTES = 38, CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };
enum { POINTER_DEVICE_ORDINAL = 9 };
enum { INSUFFICIENT_SIZE = 7 };
enum { POWER_CAP = 0x4, SLOWDOWN = 0x8, SOFT_THERMAL = 0x20, HARD_THERMAL = 0x40, POWER_BRAKE = 0x80 };

static struct {
    int (*init)(unsigned flags);
    int (*error_text)(int error, const char **text);
    int (*device)(int *device, int number);
    int (*name)(char *name, int size, int device);
    int (*attribute)(int *value, int attribute, int device);
    int (*bus_id)(char *id, int size, int device);
    int (*set_flags)(int device, unsigned flags);
    int (*retain)(void **context, int device);
    int (*set_current)(void *context);
    int (*memory)(size_t *free, size_t *total);
    int (*pointer_attribute)(void *value, int attribute, uintptr_t pointer);
} cu;

// Any of these may be NULL: NVML drops calls over the years, and each should cost only its own answer.
static struct {
    int (*init)(void);
    int (*version)(char *version, unsigned size);
    int (*device)(const char *bus_id, void **device);
    int (*generation)(void *device, unsigned *generation);
    int (*lanes)(void *device, unsigned *lanes);
    int (*throttling)(void *device, unsigned long long *reasons);
    int (*processes)(void *device, unsigned *count, void *list);
    int (*energy)(void *device, unsigned long long *millijoules);
} nvml;

static ob_gpu found;
static bool opened;
static int ordinal;
static char bus_id[32];

static bool find(void *library, const char *name, void *function) {
    void *address = library ? dlsym(library, name) : NULL;
    memcpy(function, (const void *)&address, sizeof address);
    return address != NULL;
}

#define FIND(library, name, function) find(library, name, (void *)&(function))

static ob_status driver(int error) {
    if (!error)
        return OB_OK;
    const char *text = NULL;
    return ob_fail(OB_UNAVAILABLE, "the NVIDIA driver says: %s",
                   cu.error_text(error, &text) ? "error" : text);
}

static ob_status load_driver(void) {
    void *lib = dlopen("libcuda.so.1", RTLD_NOW);
    if (FIND(lib, "cuInit", cu.init) && FIND(lib, "cuGetErrorString", cu.error_text) &&
        FIND(lib, "cuDeviceGet", cu.device) && FIND(lib, "cuDeviceGetName", cu.name) &&
        FIND(lib, "cuDeviceGetAttribute", cu.attribute) && FIND(lib, "cuDeviceGetPCIBusId", cu.bus_id) &&
        FIND(lib, "cuDevicePrimaryCtxSetFlags_v2", cu.set_flags) &&
        FIND(lib, "cuDevicePrimaryCtxRetain", cu.retain) && FIND(lib, "cuCtxSetCurrent", cu.set_current) &&
        FIND(lib, "cuMemGetInfo_v2", cu.memory) && FIND(lib, "cuPointerGetAttribute", cu.pointer_attribute))
        return driver(cu.init(0));
    return ob_fail(OB_UNAVAILABLE, "no NVIDIA driver (libcuda.so.1) is installed");
}

// The management library's handle for the GPU, or NULL. A GPU works without it, and it is slow to start, so
// it is started when first needed.
static void *managed(void) {
    static bool tried;
    static void *handle;
    if (tried || !opened)
        return handle;
    tried = true;
    void *lib = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    if (!FIND(lib, "nvmlInit_v2", nvml.init) || nvml.init())
        return NULL;
    if (FIND(lib, "nvmlSystemGetDriverVersion", nvml.version) &&
        nvml.version(found.driver, sizeof found.driver))
        found.driver[0] = '\0';
    if (!FIND(lib, "nvmlDeviceGetHandleByPciBusId_v2", nvml.device) || nvml.device(bus_id, &handle))
        return handle = NULL;
    if (!FIND(lib, "nvmlDeviceGetMaxPcieLinkGeneration", nvml.generation) ||
        !FIND(lib, "nvmlDeviceGetCurrPcieLinkWidth", nvml.lanes) ||
        nvml.generation(handle, &found.link_generation) || nvml.lanes(handle, &found.link_lanes))
        found.link_generation = found.link_lanes = 0;
    if (!FIND(lib, "nvmlDeviceGetCurrentClocksEventReasons", nvml.throttling))
        (void)FIND(lib, "nvmlDeviceGetCurrentClocksThrottleReasons", nvml.throttling); // before driver 535
    (void)FIND(lib, "nvmlDeviceGetComputeRunningProcesses_v3", nvml.processes);
    (void)FIND(lib, "nvmlDeviceGetTotalEnergyConsumption", nvml.energy);
    return handle;
}

ob_status ob_nvidia_open(int gpu, bool spin) {
    if (opened)
        return OB_OK;
    int device = 0, major = 0, minor = 0, cache_bytes = 0;
    void *context = NULL;
    size_t free_bytes = 0;
    const ob_status loaded = load_driver();
    if (loaded != OB_OK && (gpu == 0 || !cu.init))
        return loaded;
    ordinal = ob_visible_gpu(gpu);
    if (loaded != OB_OK || driver(cu.device(&device, ordinal)) != OB_OK)
        return ob_fail(OB_UNAVAILABLE, "there is no GPU number %d", gpu);
    OB_TRY(driver(cu.set_flags(device, spin ? CONTEXT_SPIN : CONTEXT_BLOCK)));
    OB_TRY(driver(cu.retain(&context, device)));
    OB_TRY(driver(cu.set_current(context)));
    OB_TRY(driver(cu.memory(&free_bytes, &found.memory_bytes)));
    OB_TRY(driver(cu.name(found.name, sizeof found.name, device)));
    OB_TRY(driver(cu.attribute(&major, CAPABILITY_MAJOR, device)));
    OB_TRY(driver(cu.attribute(&minor, CAPABILITY_MINOR, device)));
    OB_TRY(driver(cu.attribute(&found.multiprocessors, MULTIPROCESSORS, device)));
    OB_TRY(driver(cu.attribute(&cache_bytes, L2_BYTES, device)));
    OB_TRY(driver(cu.bus_id(bus_id, sizeof bus_id, device)));
    found.capability = 10 * major + minor;
    found.cache_bytes = (size_t)cache_bytes;
    opened = true;
    return OB_OK;
}

const ob_gpu *ob_nvidia_gpu(void) {
    (void)managed(); // it completes the description
    return opened ? &found : NULL;
}

int ob_nvidia_capability(void) {
    return found.capability;
}

int ob_nvidia_multiprocessors(void) {
    return found.multiprocessors;
}

bool ob_nvidia_holds(const void *memory) {
    int holder = -1;
    return opened && cu.pointer_attribute(&holder, POINTER_DEVICE_ORDINAL, (uintptr_t)memory) == 0 &&
           holder == ordinal;
}

ob_status ob_nvidia_require(size_t bytes, const char *what) {
    // Asking the driver costs more than a small allocation does, and that reports its own failure.
    if (!opened || bytes < (16 << 20))
        return OB_OK;
    size_t there = 0, total = 0;
    OB_TRY(driver(cu.memory(&there, &total)));
    if (bytes <= there)
        return OB_OK;
    return ob_fail(OB_TOO_BIG, "%s needs %zu bytes (%.3g GiB) of GPU memory, and %zu (%.3g GiB) are free",
                   what, bytes, (double)bytes / 0x1p30, there, (double)there / 0x1p30);
}

bool ob_nvidia_throttled(void) {
    unsigned long long reasons = 0;
    return managed() && nvml.throttling && nvml.throttling(managed(), &reasons) == 0 &&
           (reasons & (POWER_CAP | SLOWDOWN | SOFT_THERMAL | HARD_THERMAL | POWER_BRAKE));
}

double ob_nvidia_joules(void) {
    unsigned long long millijoules = 0;
    return managed() && nvml.energy && nvml.energy(managed(), &millijoules) == 0 ? 1e-3 * (double)millijoules
                                                                                 : NAN;
}

unsigned ob_nvidia_processes(void) {
    unsigned count = 0; // asking with no room for the list gives its length
    return managed() && nvml.processes && nvml.processes(managed(), &count, NULL) == INSUFFICIENT_SIZE ? count
                                                                                                       : 0;
}
