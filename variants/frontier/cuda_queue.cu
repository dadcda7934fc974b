// Worklists: a sweep appends the voxels that the next must update, and nothing looks at the others.
#include "cuda_solve.cuh"

struct worklist {
    const uint32_t *list;
    uint32_t listed, next_stamp;
    uint32_t *stamps, *next, *next_listed;
};

static __global__ void list_seeds_kernel(int64_t voxels, const frontier_data d, uint32_t *stamps,
                                         uint32_t *list, uint32_t *listed) {
    for (int64_t i = first_item(); i < voxels; i += item_stride()) {
        d.keys[i] = FRONTIER_FAR;
        stamps[i] = 0;
        if (d.seeds[i])
            list[atomicAdd(listed, 1)] = static_cast<uint32_t>(i);
    }
}

static __global__ void __launch_bounds__(FRONTIER_TEAM)
    queue_kernel(const frontier f, const frontier_data d, const worklist w) {
    for (int64_t i = first_item(); i < w.listed; i += item_stride()) {
        const uint32_t voxel = w.list[i];
        uint32_t moves = frontier_update_listed(&f, d.levels, d.seeds, d.keys, w.stamps, w.next_stamp, voxel);
        for (; moves; moves &= moves - 1)
            w.next[atomicAdd(w.next_listed, 1)] =
                static_cast<uint32_t>(frontier_first_target(&f, voxel, moves));
    }
}

// Threads reserve places within the team's part of the list, and one of them reserves that part.
static __global__ void __launch_bounds__(FRONTIER_TEAM)
    team_queue_kernel(const frontier f, const frontier_data d, const worklist w) {
    __shared__ uint32_t wanted, start;
    if (threadIdx.x == 0)
        wanted = 0;
    __syncthreads();
    for (int64_t i = first_item(); i - threadIdx.x < w.listed; i += item_stride()) {
        uint32_t voxel = 0, moves = 0;
        if (i < w.listed) {
            voxel = w.list[i];
            moves = frontier_update_listed(&f, d.levels, d.seeds, d.keys, w.stamps, w.next_stamp, voxel);
        }
        uint32_t place = moves ? atomicAdd(&wanted, frontier_count_moves(moves)) : 0;
        __syncthreads();
        if (threadIdx.x == 0) {
            start = atomicAdd(w.next_listed, wanted);
            wanted = 0;
        }
        __syncthreads();
        for (place += start; moves; moves &= moves - 1)
            w.next[place++] = static_cast<uint32_t>(frontier_first_target(&f, voxel, moves));
    }
}

template <void (*kernel)(frontier, frontier_data, worklist)> static ob_status sweep_listed(ob_run *run) {
    const frontier &f = *frontier_of(run);
    frontier_data d = frontier_data_of(run);
    uint32_t *length = static_cast<uint32_t *>(run->state), *stamps = frontier_stamps(run), listed = 0;
    OB_TRY(OB_CUDA(cudaMemsetAsync(length, 0, sizeof *length)));
    list_seeds_kernel<<<frontier_teams(run, frontier_voxels(&f)), FRONTIER_TEAM>>>(
        frontier_voxels(&f), d, stamps, frontier_list(run, 0), length);
    OB_TRY(fetch(&listed, length));
    for (uint32_t sweep = 0; listed > 0; sweep++, run->launches++) {
        const worklist w = {frontier_list(run, sweep),     listed, sweep + 1, stamps,
                            frontier_list(run, sweep + 1), length};
        OB_TRY(OB_CUDA(cudaMemsetAsync(length, 0, sizeof *length)));
        kernel<<<frontier_teams(run, listed), FRONTIER_TEAM>>>(f, d, w);
        OB_TRY(fetch(&listed, length));
        frontier_swept_now(run, w.listed, int64_t{12} * w.listed);
        d.seeds = nullptr;
    }
    return OB_OK;
}

static ob_status queue(ob_run *run, int64_t steps) {
    return frontier_cuda_solve(run, steps, sweep_listed<queue_kernel>);
}

static ob_status team_queue(ob_run *run, int64_t steps) {
    return frontier_cuda_solve(run, steps, sweep_listed<team_queue_kernel>);
}

const ob_variant OB_VARIANTS[] = {
    {.strategy = "queue", .summary = FRONTIER_QUEUE, .step = queue, .prepare = frontier_prepare_queue},
    {.strategy = "team-queue",
     .summary = FRONTIER_TEAM_QUEUE,
     .step = team_queue,
     .prepare = frontier_prepare_queue},
    {},
};
