// CUDA sizes team memory at the launch, and so can have all of a multiprocessor's.
#include "gpu.h"

template <bool moves, int parts>
static __global__ void __launch_bounds__(DEPOSIT_GRID_TEAM) team_kernel(const deposit_private_step s) {
    extern __shared__ uint32_t words[];
    const ob_team team = {static_cast<int>(blockIdx.x), s.teams, static_cast<int>(threadIdx.x),
                          DEPOSIT_GRID_TEAM};
    sum_in_team(&s, team, words, moves, parts);
}

static auto kernel_for(const deposit_private &own) {
    if (own.data.d.move == DEPOSIT_MOVING)
        return own.parts == 1 ? team_kernel<true, 1> : team_kernel<true, 2>;
    return own.parts == 1 ? team_kernel<false, 1> : team_kernel<false, 2>;
}

static size_t team_bytes(const deposit_private &own) {
    const deposit &d = own.data.d;
    return sizeof(uint32_t) *
           static_cast<size_t>(deposit_team_words(static_cast<int>(d.nx), static_cast<int>(d.ny), own.parts));
}

static ob_status prepare(ob_run *run) {
    int device = 0, most_bytes = 0, teams_each = 0;
    OB_TRY(OB_CUDA(cudaGetDevice(&device)));
    OB_TRY(OB_CUDA(cudaDeviceGetAttribute(&most_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device)));
    OB_TRY(deposit_private_open(run, most_bytes / static_cast<int>(sizeof(uint32_t))));
    deposit_private &own = *static_cast<deposit_private *>(run->state);
    if (own.parts) {
        OB_TRY(OB_CUDA(
            cudaFuncSetAttribute(kernel_for(own), cudaFuncAttributeMaxDynamicSharedMemorySize, most_bytes)));
        OB_TRY(OB_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&teams_each, kernel_for(own),
                                                                     DEPOSIT_GRID_TEAM, team_bytes(own))));
        own.most_teams = teams_each * run->multiprocessors;
    }
    return deposit_clear_on_gpu(run);
}

static ob_status launch_teams(ob_run *run, deposit_private_step s) {
    const deposit_private &own = *static_cast<const deposit_private *>(run->state);
    kernel_for(own)<<<static_cast<unsigned>(s.teams), DEPOSIT_GRID_TEAM, team_bytes(own)>>>(s);
    return ob_launched(run);
}
