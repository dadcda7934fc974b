// The power that a case draws while it runs, from the counters of energy that the CPU and the GPU keep.
#ifndef OB_BACKENDS_ENERGY_H
#define OB_BACKENDS_ENERGY_H

#include <offbench/status.h>

#include <stdbool.h>

typedef struct ob_metered_loop {
    ob_status (*reset)(void *argument); // before each run; its energy doesn't count
    ob_status (*run)(void *argument);
    void *argument;
    bool on_gpu;
    double run_s;     // for how long to go on, counting the runs alone
    const char *root; // "" for the running system, or a folder that stands in for / with its sys
} ob_metered_loop;

// Each is 0 where it can't be measured: without a counter that this user may read, or where the resets take
// so much longer than the runs that these would be lost among them. The CPU's is that of its packages and
// their memory, whatever else is running on them.
ob_status ob_meter_power(const ob_metered_loop *loop, double *cpu_watts, double *gpu_watts);

#endif
