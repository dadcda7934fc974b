#include "cuda_grid.cuh"
#include "team_tiles.h"

template <bool moves>
static __global__ void __launch_bounds__(DEPOSIT_PUSH_TEAM)
    push_kernel(const __grid_constant__ deposit_tiles t, int64_t step) {
    __shared__ deposit_push_memory memory;
    for (uint32_t number = blockIdx.x; number < t.tallies->spans; number += gridDim.x) {
        const deposit_span span = deposit_span_at(&t, step, number);
        deposit_push_clear(&memory, threadIdx.x, DEPOSIT_PUSH_TEAM);
        __syncthreads();
        deposit_push_stream(&memory, &span, reinterpret_cast<deposit_pair *>(t.positions),
                            reinterpret_cast<const deposit_pair *>(t.velocities), t.chunk_bits, moves,
                            threadIdx.x, DEPOSIT_PUSH_TEAM);
        __syncthreads();
        if (moves) {
            deposit_push_reserve(&memory, &t, &span, threadIdx.x);
            __syncthreads();
            deposit_push_leavers(&memory, &t, &span, threadIdx.x, DEPOSIT_PUSH_TEAM);
            __syncthreads();
        }
        deposit_push_flush(&memory, &t, &span, threadIdx.x, DEPOSIT_PUSH_TEAM);
        __syncthreads();
    }
}

static __global__ void newborn_kernel(const __grid_constant__ deposit_tiles t, int64_t step) {
    if (item() < t.data.d.births)
        deposit_tiles_birth(&t, step, item());
}

static __global__ void __launch_bounds__(DEPOSIT_ROUTE_TEAM)
    route_kernel(const __grid_constant__ deposit_tiles t, int64_t step) {
    __shared__ deposit_route_memory memory;
    if (item() == 0)
        deposit_tiles_turn(&t);
    const uint32_t migrants = deposit_newborn(&t, step) + t.tallies->leaving;
    for (uint32_t first = blockIdx.x * DEPOSIT_ROUTE_BATCH; first < migrants;
         first += gridDim.x * DEPOSIT_ROUTE_BATCH) {
        OB_UNROLL
        for (int phase = 0; phase < DEPOSIT_ROUTE_PHASES; phase++) {
            deposit_route(&memory, &t, phase, first, migrants, threadIdx.x, DEPOSIT_ROUTE_TEAM);
            __syncthreads();
        }
    }
}

static __global__ void resize_kernel(const __grid_constant__ deposit_tiles t) {
    if (item() < t.tiles)
        deposit_tiles_resize(&t, static_cast<uint32_t>(item()));
}

static __global__ void link_kernel(const __grid_constant__ deposit_tiles t, int64_t step) {
    for (int64_t link = item(); link < int64_t{t.tallies->spans} * DEPOSIT_SPAN_LINKS;
         link += gridDim.x * TEAM)
        deposit_tiles_link(&t, step, link);
}

static __global__ void append_kernel(const __grid_constant__ deposit_tiles t, int64_t step) {
    const int64_t migrants = deposit_newborn(&t, step) + t.tallies->leavers;
    for (int64_t migrant = item(); migrant < migrants; migrant += gridDim.x * TEAM)
        deposit_tiles_append(&t, step, migrant);
}

static __global__ void fill_kernel(const __grid_constant__ deposit_tiles t, int64_t step) {
    for (int64_t leaver = item(); leaver < t.tallies->leavers; leaver += gridDim.x * TEAM)
        deposit_tiles_fill(&t, step, leaver);
}

static void settle(ob_run *run, const deposit_tiles &t, int64_t step) {
    const unsigned teams = teams_for(deposit_lanes(run, t.data.d.capacity));
    route_kernel<<<teams, DEPOSIT_ROUTE_TEAM>>>(t, step);
    resize_kernel<<<teams_for(t.tiles), TEAM>>>(t);
    link_kernel<<<teams, TEAM>>>(t, step);
    append_kernel<<<teams, TEAM>>>(t, step);
    fill_kernel<<<teams, TEAM>>>(t, step);
    run->launches += 5;
}

static ob_status prepare(ob_run *run) {
    OB_TRY(deposit_tiles_open(run, sizeof(deposit_tiles)));
    return clear_charge(run);
}

static __global__ void clear_kernel(const __grid_constant__ deposit_tiles t) {
    deposit_tiles_clear(&t, static_cast<uint32_t>(item()));
}

static ob_status enter(ob_run *run) {
    const deposit_tiles &t = *static_cast<const deposit_tiles *>(run->state);
    clear_kernel<<<teams_for(ob_max(t.tiles, t.pool_chunks)), TEAM>>>(t);
    settle(run, t, -1);
    deposit_stepped(run, 1, 1);
    return ob_cuda_launched();
}

static ob_status tiles(ob_run *run, int64_t steps) {
    const deposit_tiles &t = *static_cast<const deposit_tiles *>(run->state);
    const bool moves = t.data.d.move == DEPOSIT_MOVING;
    const auto push = moves ? push_kernel<true> : push_kernel<false>;
    for (int64_t step = run->steps_done; step < run->steps_done + steps; step++) {
        push<<<static_cast<unsigned>(deposit_push_teams(&t)), DEPOSIT_PUSH_TEAM>>>(t, step);
        if (t.data.d.births)
            newborn_kernel<<<teams_for(t.data.d.births), TEAM>>>(t, step);
        launch_yield(t.data, step);
        if (moves)
            settle(run, t, step);
    }
    deposit_stepped(run, steps, t.data.d.births ? 3 : 2);
    return ob_cuda_launched();
}

static __global__ void allot_kernel(const __grid_constant__ deposit_tiles t) {
    if (item() < t.tiles)
        deposit_tiles_allot(&t, static_cast<uint32_t>(item()));
}

static __global__ void unpack_kernel(const __grid_constant__ deposit_tiles t, int64_t step) {
    deposit_tiles_unpack(&t, step, blockIdx.x, gridDim.x, threadIdx.x, TEAM);
}

static ob_status leave(ob_run *run) {
    const deposit_tiles &t = *static_cast<const deposit_tiles *>(run->state);
    if (t.data.d.move == DEPOSIT_STILL)
        return OB_OK;
    allot_kernel<<<teams_for(t.tiles), TEAM>>>(t);
    unpack_kernel<<<static_cast<unsigned>(deposit_push_teams(&t)), TEAM>>>(t, run->steps_done);
    deposit_stepped(run, 1, 2);
    return ob_cuda_launched();
}

const ob_variant OB_VARIANTS[] = {
    {.strategy = "tiles",
     .summary = DEPOSIT_TILES,
     .step = tiles,
     .prepare = prepare,
     .release = deposit_release,
     .enter = enter,
     .leave = leave},
    {},
};
