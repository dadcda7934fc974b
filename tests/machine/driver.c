// Stands in for both of NVIDIA's libraries, libcuda and NVML. It has three GPUs, which run nothing.
//
//   STAND_IN_PROCESSES   how many processes NVML lists on a GPU
//   STAND_IN_REASONS     the bits that say why the clocks are down
//   STAND_IN_MILLIJOULES the counter of energy
//
// A build with OLD_NVML has only the old name of the call for those bits, and one with BARE_NVML has neither,
// nor a counter of energy.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GPUS = 3, INSUFFICIENT_SIZE = 7, NO_DEVICE = 100, INVALID_DEVICE = 101 };
enum { CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };

static unsigned setting(const char *name) {
    const char *text = getenv(name);
    return text ? (unsigned)strtoul(text, NULL, 0) : 0;
}

// The physical GPU that has this number under CUDA_VISIBLE_DEVICES, whose entries are single digits; or -1.
static int physical(int number) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (visible)
        number = 2 * (size_t)number < strlen(visible) ? visible[2 * (size_t)number] - '0' : -1;
    return number < GPUS ? number : -1;
}

int cuInit(unsigned flags) {
    return physical(0) < 0 ? NO_DEVICE : 0;
}
int cuGetErrorString(int error, const char **text) {
    *text = "no CUDA-capable device is detected";
    return 0;
}
int cuDeviceGet(int *device, int number) {
    *device = physical(number);
    return *device < 0 ? INVALID_DEVICE : 0;
}
int cuDeviceGetName(char *name, int size, int device) {
    return snprintf(name, (size_t)size, "card %d", device) < 0;
}
int cuDeviceGetAttribute(int *value, int attribute, int device) {
    static const int majors[GPUS] = {7, 8, 10};
    *value = attribute == CAPABILITY_MAJOR ? majors[device] : attribute != CAPABILITY_MINOR;
    return 0;
}
int cuDeviceGetPCIBusId(char *id, int size, int device) {
    return snprintf(id, (size_t)size, "0000:0%d:00.0", device) < 0;
}
int cuDevicePrimaryCtxSetFlags_v2(int device, unsigned flags) {
    return 0;
}
int cuDevicePrimaryCtxRetain(void **context, int device) {
    return 0;
}
int cuCtxSetCurrent(void *context) {
    return 0;
}
int cuMemGetInfo_v2(size_t *free_bytes, size_t *total_bytes) {
    *free_bytes = *total_bytes = 1 << 30;
    return 0;
}
// The stand-in's pointers are the numbers of their GPUs.
int cuPointerGetAttribute(void *value, int attribute, uintptr_t pointer) {
    *(int *)value = (int)pointer;
    return 0;
}

int nvmlInit_v2(void) {
    return 0;
}
int nvmlSystemGetDriverVersion(char *version, unsigned size) {
    return snprintf(version, size, "999.1") < 0;
}
int nvmlDeviceGetHandleByPciBusId_v2(const char *id, void **device) {
    static char handle;
    *device = &handle;
    return 0;
}
int nvmlDeviceGetMaxPcieLinkGeneration(void *device, unsigned *generation) {
    *generation = 5;
    return 0;
}
int nvmlDeviceGetCurrPcieLinkWidth(void *device, unsigned *lanes) {
    *lanes = 16;
    return 0;
}
int nvmlDeviceGetComputeRunningProcesses_v3(void *device, unsigned *count, void *list) {
    const unsigned room = *count;
    *count = setting("STAND_IN_PROCESSES");
    return *count > room ? INSUFFICIENT_SIZE : 0;
}

#ifndef BARE_NVML
#ifdef OLD_NVML
#define nvmlDeviceGetCurrentClocksEventReasons nvmlDeviceGetCurrentClocksThrottleReasons
#endif
int nvmlDeviceGetCurrentClocksEventReasons(void *device, unsigned long long *reasons) {
    *reasons = setting("STAND_IN_REASONS");
    return 0;
}
int nvmlDeviceGetTotalEnergyConsumption(void *device, unsigned long long *millijoules) {
    *millijoules = setting("STAND_IN_MILLIJOULES");
    return 0;
}
#endif
