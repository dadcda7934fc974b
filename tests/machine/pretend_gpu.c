// Runs the real driver code and meters for a GPU backend whose launches are only waits, and prints what they
// say.
//
// Usage: machine-pretend-gpu GPU LAUNCH_MICROSECONDS SLOW_LAUNCHES
#include "backends/ceilings/kernels.h"
#include "backends/meters/meters.h"
#include "backends/nvidia.h"
#include "host/machine.h"
#include "host/pool.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static long launch_us, slow_launches;

static void launch(void) {
    if (slow_launches-- > 0)
        (void)usleep((useconds_t)launch_us);
}

static ob_status synchronise(void) {
    return OB_OK;
}

const ob_ceiling_kernels *ob_kernels_of(const ob_backend_entry *entry) {
    static const ob_ceiling_kernels kernels = {.empty = launch};
    (void)entry;
    return &kernels;
}

int main(int argc, char **argv) {
    if (argc != 4 || ob_machine_open() != OB_OK)
        return 2;
    if (ob_nvidia_open((int)strtol(argv[1], NULL, 10), true) != OB_OK) {
        printf("reason=%s\n", ob_message());
        return 0;
    }
    launch_us = strtol(argv[2], NULL, 10);
    slow_launches = strtol(argv[3], NULL, 10);
    const ob_offload offload = {.synchronise = synchronise};
    const ob_backend backend = {.parallel = ob_pool_run, .offload = &offload};
    const ob_backend_entry entry = {.backend = &backend, .usable = true, .device = {OB_ON_GPU}};
    const bool alone = ob_require_gpu_alone(&entry) == OB_OK;
    ob_meters_start(&entry);
    const ob_disturbance d = ob_meters_stop(&entry);
    const ob_gpu *gpu = ob_nvidia_gpu();
    printf("gpu=%s\ndriver=%s\nlanes=%u\nalone=%d\nshared=%d\nthrottled=%d\nholds_first=%d\n", gpu->name,
           gpu->driver, gpu->link_lanes, alone, d.shared, d.throttled, ob_nvidia_holds(NULL));
    return 0;
}
