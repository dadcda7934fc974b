// These run on the default device, which the backend has set.
#include "backends/ceilings/gauges.h"

static void empty(void) {
#pragma omp target teams distribute parallel for num_teams(1) thread_limit(32)
    for (int i = 0; i < 32; i++)
        continue;
}

static void copy(ob_float4 *a, const ob_float4 *b, size_t count) {
    const int teams = (int)(count / OB_GAUGE_BLOCK);
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(OB_GAUGE_BLOCK)               \
    is_device_ptr(a, b)
    for (size_t i = 0; i < count; i++)
        a[i] = b[i];
}

static void triad(ob_float4 *a, const ob_float4 *b, const ob_float4 *c, size_t count) {
    const int teams = (int)(count / OB_GAUGE_BLOCK);
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(OB_GAUGE_BLOCK)               \
    is_device_ptr(a, b, c)
    for (size_t i = 0; i < count; i++)
        a[i] = ob_gauge_triad(b[i], c[i]);
}

static void multiply_add(float *values, size_t count) {
    const int teams = (int)(count / OB_GAUGE_BLOCK);
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(OB_GAUGE_BLOCK)               \
    is_device_ptr(values)
    for (size_t i = 0; i < count; i++)
        values[i] = ob_gauge_chains(values[i]);
}

const ob_gauges ob_omp_target_gauges = {empty, copy, triad, multiply_add};
