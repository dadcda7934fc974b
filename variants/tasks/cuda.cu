// The CUDA variants that follow the pointers: a kernel for each phase, a thread for each item.
#include "bins.h"
#include "cuda_relocate.cuh"
#include "locks.h"

static __global__ void start_kernel(tasks_node *nodes, const tasks_solver s) {
    const tasks_view g = {nodes, false};
    if (const auto i = static_cast<uint32_t>(own_item()); i < s.items)
        tasks_start(&g, &s.rules, i);
}

template <tasks_phase phase>
static __global__ void phase_kernel(tasks_node *nodes, const tasks_solver s, tasks_tally *tally) {
    const tasks_view g = {nodes, false};
    tasks_list list = {s.next, &tally->listed};
    if (const auto i = static_cast<uint32_t>(own_item()); i < s.items)
        tasks_do(&g, &s.rules, phase, s.tasks, i, &list);
}

static __global__ void locked_kernel(tasks_node *nodes, const tasks_solver s, tasks_tally *tally) {
    if (const size_t i = own_item(); i < s.items && !tasks_run_locked(nodes, &s.rules, &s.tasks[i]))
        atomicAdd(&tally->refused, 1);
}

static __global__ void __launch_bounds__(TASKS_BIN_TEAM) bin_kernel(const tasks_solver s) {
    __shared__ uint32_t bins[TASKS_KINDS];
    const uint32_t begin = blockIdx.x * TASKS_BIN_STRETCH, end = min(begin + TASKS_BIN_STRETCH, s.items);
    if (threadIdx.x < TASKS_KINDS)
        bins[threadIdx.x] = 0;
    __syncthreads();
    for (uint32_t i = begin + threadIdx.x; i < end; i += TASKS_BIN_TEAM)
        atomicAdd(&bins[s.tasks[i].kind], 1);
    __syncthreads();
    if (threadIdx.x == 0)
        tasks_bins_open(bins, begin);
    __syncthreads();
    for (uint32_t i = begin + threadIdx.x; i < end; i += TASKS_BIN_TEAM)
        s.next[atomicAdd(&bins[s.tasks[i].kind], 1)] = s.tasks[i];
}

static __global__ void finish_kernel(const tasks_node *nodes, uint32_t count, uint16_t *colours) {
    if (const size_t i = own_item(); i < count)
        colours[i] = static_cast<uint16_t>(nodes[i].colour);
}

static ob_status launch_phase(const ob_run *run, const tasks_solver *s, tasks_tally *tally) {
    tasks_node *nodes = tasks_nodes_in(run->buffers[TASKS_GRAPH]);
    auto *colours = static_cast<uint16_t *>(run->buffers[TASKS_COLOURS]);
    const unsigned blocks = blocks_for(s->items);
    switch (s->phase) {
    case TASKS_START: start_kernel<<<blocks, TASKS_TEAM>>>(nodes, *s); break;
    case TASKS_DETECT: phase_kernel<TASKS_DETECT><<<blocks, TASKS_TEAM>>>(nodes, *s, tally); break;
    case TASKS_BIN:
        bin_kernel<<<static_cast<unsigned>(ob_pieces(s->items, TASKS_BIN_STRETCH)), TASKS_BIN_TEAM>>>(*s);
        break;
    case TASKS_RUN:
        if (s->strategy == TASKS_LOCKED)
            locked_kernel<<<blocks, TASKS_TEAM>>>(nodes, *s, tally);
        else
            phase_kernel<TASKS_RUN><<<blocks, TASKS_TEAM>>>(nodes, *s, tally);
        break;
    case TASKS_APPLY: phase_kernel<TASKS_APPLY><<<blocks, TASKS_TEAM>>>(nodes, *s, tally); break;
    case TASKS_GENERATE: phase_kernel<TASKS_GENERATE><<<blocks, TASKS_TEAM>>>(nodes, *s, tally); break;
    default: finish_kernel<<<blocks, TASKS_TEAM>>>(nodes, s->items, colours);
    }
    return ob_cuda_launched();
}

static __global__ void recolour_kernel(tasks_node *nodes, const tasks_task *tasks, uint32_t count) {
    if (const size_t i = own_item(); i < count && tasks[i].colour != TASKS_NONE)
        nodes[tasks[i].node].colour = tasks[i].colour;
}

static ob_status recolour(const ob_run *run, const tasks_task *tasks, uint32_t count) {
    recolour_kernel<<<blocks_for(count), TASKS_TEAM>>>(tasks_nodes_in(run->buffers[TASKS_GRAPH]), tasks,
                                                       count);
    return ob_cuda_launched();
}

template <tasks_strategy strategy> static ob_status prepare(ob_run *run) {
    return tasks_driver_prepare(run, strategy, {launch_phase, recolour});
}

const ob_variant OB_VARIANTS[] = {
    {.strategy = "plain",
     .summary = TASKS_PLAIN_SUMMARY,
     .step = tasks_driver_solve,
     .prepare = prepare<TASKS_PLAIN>,
     .release = tasks_release,
     .enter = relocate,
     .uses_pool = true},
    {.strategy = "binned",
     .summary = TASKS_BINNED_SUMMARY,
     .step = tasks_driver_solve,
     .prepare = prepare<TASKS_BINNED>,
     .release = tasks_release,
     .enter = relocate,
     .uses_pool = true},
    {.strategy = "locked",
     .summary = TASKS_LOCKED_SUMMARY,
     .step = tasks_driver_solve,
     .prepare = prepare<TASKS_LOCKED>,
     .release = tasks_release,
     .enter = relocate,
     .accuracy = OB_REORDERED,
     .unranked = true},
    {},
};
