#include "backends/ceilings/kernel_bodies.h"

// It runs on the default device, which the backend has set.
static void empty(void) {
#pragma omp target teams distribute parallel for num_teams(1) thread_limit(32)
    for (int i = 0; i < 32; i++)
        continue;
}

const ob_ceiling_kernels ob_omp_target_kernels = {empty, launch_work};
