#include "threads.h"

#include <offbench/cuda.cuh>

static __device__ int64_t thread_number() {
    return int64_t{blockIdx.x} * RECORDS_TEAM + threadIdx.x;
}

static unsigned blocks_for(int64_t threads) {
    return static_cast<unsigned>(ob_max(ob_pieces(threads, RECORDS_TEAM), 1));
}

static const records &problem(const ob_run *run) {
    return *static_cast<const records *>(run->problem);
}

static __global__ void quad_kernel(uint32_t *words, int64_t count, int64_t work) {
    records_change_quad(words, count, work, thread_number());
}

static __global__ void word_kernel(const records r, uint32_t *words) {
    if (thread_number() < records_touched(&r))
        records_change_word(words, r.pitch, r.fields, r.work, thread_number());
}

static ob_status launch_steps(const records &r, void *memory, int64_t steps, cudaStream_t stream) {
    auto *words = static_cast<uint32_t *>(memory);
    const int64_t touched = records_touched(&r);
    for (int64_t step = 0; step < steps; step++) {
        if (r.fields == r.pitch)
            quad_kernel<<<blocks_for(ob_pieces(touched, 4)), RECORDS_TEAM, 0, stream>>>(words, touched,
                                                                                        r.work);
        else
            word_kernel<<<blocks_for(touched), RECORDS_TEAM, 0, stream>>>(r, words);
    }
    return ob_cuda_launched();
}

static ob_status plain(ob_run *run, int64_t steps) {
    OB_TRY(launch_steps(problem(run), run->buffers[RECORDS_ARRAY], steps, nullptr));
    return records_passed(run, steps);
}

static __device__ void change_record(uint32_t *words, int count, int64_t work) {
    records_change(words, count, work);
}

// The host can't take a device function's address, so it reads it from here.
__device__ records_procedure *records_cuda_procedure = change_record;

static __global__ void callback_kernel(const records r, uint32_t *words, records_procedure *procedure) {
    if (thread_number() < records_calls(&r))
        records_call(&r, words, procedure, thread_number());
}

static ob_status prepare_callback(ob_run *run) {
    return OB_CUDA(
        cudaMemcpyFromSymbol(static_cast<void *>(&run->state), records_cuda_procedure, sizeof run->state));
}

static ob_status callback(ob_run *run, int64_t steps) {
    for (int64_t step = 0; step < steps; step++)
        callback_kernel<<<blocks_for(records_calls(&problem(run))), RECORDS_TEAM>>>(
            problem(run), static_cast<uint32_t *>(run->buffers[RECORDS_ARRAY]),
            reinterpret_cast<records_procedure *>(run->state));
    OB_TRY(ob_cuda_launched());
    return records_passed(run, steps);
}

template <bool Back>
static __global__ void convert_kernel(const records r, uint32_t *structs, uint32_t *arrays) {
    if (thread_number() < records_groups(&r))
        records_convert(&r, structs, arrays, thread_number(), Back);
}

template <bool Back> static ob_status convert(ob_run *run) {
    convert_kernel<Back><<<blocks_for(records_groups(&problem(run))), RECORDS_TEAM>>>(
        problem(run), static_cast<uint32_t *>(run->buffers[RECORDS_ARRAY]),
        static_cast<uint32_t *>(run->state));
    OB_TRY(ob_cuda_launched());
    return records_passed(run, 1);
}

static ob_status soa(ob_run *run, int64_t steps) {
    OB_TRY(launch_steps(records_dense(&problem(run)), run->state, steps, nullptr));
    return records_passed_soa(run, steps);
}

static ob_status process_chunk(const void *argument, void *device, size_t count) {
    records_stream stream = *static_cast<const records_stream *>(argument);
    stream.r.count = static_cast<int64_t>(count);
    return launch_steps(stream.r, device, stream.steps, cudaStreamPerThread);
}

static ob_status streamed(ob_run *run, int64_t steps) {
    return records_stream_steps(run, steps, false, process_chunk);
}

static ob_status packed(ob_run *run, int64_t steps) {
    return records_stream_steps(run, steps, true, process_chunk);
}

const ob_variant OB_VARIANTS[] = {
    {.strategy = "plain", .summary = RECORDS_PLAIN, .step = plain},
    {.strategy = "callback", .summary = RECORDS_CALLBACK, .step = callback, .prepare = prepare_callback},
    {.strategy = "soa",
     .summary = RECORDS_SOA,
     .step = soa,
     .prepare = records_prepare_soa,
     .enter = convert<false>,
     .leave = convert<true>},
    {.strategy = "streamed",
     .summary = RECORDS_STREAMED,
     .step = streamed,
     .prepare = records_prepare_streamed,
     .copies_itself = true,
     .uses_pool = true},
    {.strategy = "packed",
     .summary = RECORDS_PACKED,
     .step = packed,
     .prepare = records_prepare_packed,
     .copies_itself = true,
     .uses_pool = true},
    {},
};
