#include "cuda_grid.cuh"
#include "team_grid.h"

template <bool moves, int parts>
static __global__ void __launch_bounds__(DEPOSIT_GRID_TEAM)
    team_kernel(const __grid_constant__ deposit_data data, const deposit_private_step work) {
    extern __shared__ uint32_t words[];
    const deposit_team team = {words,
                               data.charge,
                               static_cast<int>(data.d.nx),
                               static_cast<int>(data.d.ny),
                               data.d.boundary == DEPOSIT_WRAP,
                               moves,
                               parts,
                               static_cast<int>(blockIdx.x),
                               work.teams};
    const auto thread = static_cast<int>(threadIdx.x);
    deposit_team_clear(&team, thread, DEPOSIT_GRID_TEAM);
    __syncthreads();
    deposit_team_stream(
        &team, reinterpret_cast<const deposit_pair *>(work.from), reinterpret_cast<deposit_pair *>(work.to),
        reinterpret_cast<const deposit_pair *>(data.velocities), work.pairs, thread, DEPOSIT_GRID_TEAM);
    __syncthreads();
    deposit_team_flush(&team, thread, DEPOSIT_GRID_TEAM);
}

static __global__ void rest_kernel(const __grid_constant__ deposit_data data, const deposit_private_step work,
                                   int64_t step) {
    if (2 * work.pairs + item() < work.slots)
        deposit_private_slot(&data, work.from, work.to, 2 * work.pairs + item(), step,
                             static_cast<int>(blockIdx.x));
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
    return clear_charge(run);
}

static ob_status private_grids(ob_run *run, int64_t steps) {
    const deposit_private &own = *static_cast<const deposit_private *>(run->state);
    for (int64_t step = run->steps_done; step < run->steps_done + steps; step++) {
        const deposit_private_step work = deposit_private_next(run, step);
        launch_births(run, step);
        if (work.teams)
            kernel_for(own)<<<static_cast<unsigned>(work.teams), DEPOSIT_GRID_TEAM, team_bytes(own)>>>(
                own.data, work);
        if (work.slots > 2 * work.pairs)
            rest_kernel<<<teams_for(work.slots - 2 * work.pairs), TEAM>>>(own.data, work, step);
        launch_yield(own.data, step);
        deposit_stepped(run, 1, 1 + (work.teams > 0) + (work.slots > 2 * work.pairs));
    }
    return ob_cuda_launched();
}

const ob_variant OB_VARIANTS[] = {
    {.strategy = "private",
     .summary = DEPOSIT_PRIVATE,
     .step = private_grids,
     .prepare = prepare,
     .release = deposit_release},
    {},
};
