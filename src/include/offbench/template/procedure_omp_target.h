// A procedure's build for OpenMP target offload. Included after the user's header.
#include <offbench/template/built.h>

ob_status OB_ON_OMP_TARGET(void *array, size_t count, size_t size, const void *arguments, int device) {
    enum { TEAM = 128 };
    const int teams = (int)ob_clamp(ob_pieces((int64_t)count, TEAM), 1, INT32_MAX);
#pragma omp target teams distribute parallel for device(device) is_device_ptr(array, arguments)              \
    num_teams(teams) thread_limit(TEAM)
    for (size_t i = 0; i < count; i++)
        OB_BODY((char *)array + i * size, arguments);
    return OB_OK;
}
