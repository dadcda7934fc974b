// These run on the default device, which the backend has set.
#include "backends/ceilings/kernels.h"

static void empty(void) {
#pragma omp target teams distribute parallel for num_teams(1) thread_limit(32)
    for (int i = 0; i < 32; i++)
        continue;
}

static void move(ob_ceiling_kind kind, void *memory, unsigned pieces, unsigned teams) {
#pragma omp target teams distribute parallel for num_teams((int)teams) thread_limit(OB_CEILING_TEAM)         \
    is_device_ptr(memory)
    for (unsigned i = 0; i < teams * OB_CEILING_TEAM; i++)
        ob_ceiling_move(kind, memory, pieces, i / OB_CEILING_TEAM, i % OB_CEILING_TEAM);
}

static void float32(float *values, unsigned teams) {
#pragma omp target teams distribute parallel for num_teams((int)teams) thread_limit(OB_CEILING_TEAM)         \
    is_device_ptr(values)
    for (unsigned i = 0; i < teams * OB_CEILING_TEAM; i++)
        values[i] = ob_ceiling_float32(values[i]);
}

static void float64(float *values, unsigned teams) {
#pragma omp target teams distribute parallel for num_teams((int)teams) thread_limit(OB_CEILING_TEAM)         \
    is_device_ptr(values)
    for (unsigned i = 0; i < teams * OB_CEILING_TEAM; i++)
        values[i] = ob_ceiling_float64(values[i]);
}

const ob_ceiling_kernels ob_omp_target_kernels = {empty, move, float32, float64};
