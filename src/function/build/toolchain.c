// The compilers and flags that Functions.cmake recorded.
#include "function/build/build.h"
#include "function_info.h"
#include "measure/programs.h"

#include <stdlib.h>
#include <unistd.h>

void ob_extend(const char ***list, const char *const *more) {
    for (; *more; more++)
        arrput(*list, *more);
}

void ob_insist(ob_status status) {
    if (status != OB_OK)
        ob_give_up(status, (ob_where){0}, "%s", ob_string("%s", ob_message()));
}

// An installed offbench may have moved to a machine that keeps the same compiler elsewhere on its PATH.
static const char *find_program(const char *variable, const char *recorded) {
    const char *chosen = getenv(variable);
    if (chosen && *chosen)
        return strchr(chosen, '/') && *chosen != '/' ? ob_string("%s/%s", get_current_dir_name(), chosen)
                                                     : chosen;
    return access(recorded, X_OK) == 0 ? recorded : ob_base_name(recorded);
}

const ob_toolchain *ob_find_toolchain(void) {
    static const char *const omp_target[] = {OB_FUNCTION_TARGET_FLAGS NULL}, *const cuda[] = {
                                                                                 OB_FUNCTION_CUDA_FLAGS NULL};
    static const char *const cuda12[] = {OB_FUNCTION_CUDA12 NULL};
    static ob_toolchain found;
    if (found.clang)
        return &found;
    ob_text share;
    ob_insist(ob_share_folder(&share));
    found = (ob_toolchain){
        .clang = find_program("OFFBENCH_CLANG", OB_FUNCTION_CLANG),
        .nvcc = *cuda ? find_program("OFFBENCH_NVCC", OB_FUNCTION_NVCC) : NULL,
        .omp_target_flags = omp_target,
        .cuda_flags = cuda,
        .cuda12 = cuda12,
        .has_omp = OFFBENCH_HAS_OMP,
        .sources = ob_string("%s/src", share.s),
    };
    return &found;
}
