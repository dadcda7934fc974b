// Mends the graph's pointers once it has been copied to the GPU.
#ifndef TASKS_CUDA_RELOCATE_CUH
#define TASKS_CUDA_RELOCATE_CUH

#include "driver.h"

#include <offbench/cuda.cuh>

static unsigned blocks_for(size_t items) {
    return static_cast<unsigned>(ob_pieces(static_cast<int64_t>(items), TASKS_TEAM));
}

static __device__ size_t own_item() {
    return size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

static __global__ void relocate_kernel(ob_arena *arena, size_t words) {
    if (const size_t i = own_item(); i < words)
        ob_arena_relocate_words(arena, i, i + 1);
}

static __global__ void settle_kernel(ob_arena *arena) {
    ob_arena_settle(arena);
}

static ob_status relocate(ob_run *run) {
    const size_t words = static_cast<const tasks_problem *>(run->problem)->arena_words;
    auto *arena = static_cast<ob_arena *>(run->buffers[TASKS_GRAPH]);
    relocate_kernel<<<blocks_for(words), TASKS_TEAM>>>(arena, words);
    settle_kernel<<<1, 1>>>(arena);
    return ob_cuda_launched();
}

#endif
