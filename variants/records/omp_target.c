#include "threads.h"

static int teams_for(int64_t threads) {
    return (int)ob_max(ob_pieces(threads, RECORDS_TEAM), 1);
}

static void launch_steps(const records *r, uint32_t *words, int64_t steps, int device) {
    const int64_t touched = records_touched(r), pitch = r->pitch, fields = r->fields, work = r->work;
    const int64_t threads = fields == pitch ? ob_pieces(touched, 4) : touched;
    const int teams = teams_for(threads);
    for (int64_t step = 0; step < steps; step++) {
        if (fields == pitch) {
#pragma omp target teams distribute parallel for device(device) is_device_ptr(words) num_teams(teams)        \
    thread_limit(RECORDS_TEAM)
            for (int64_t i = 0; i < threads; i++)
                records_change_quad(words, touched, work, i);
        } else {
#pragma omp target teams distribute parallel for device(device) is_device_ptr(words) num_teams(teams)        \
    thread_limit(RECORDS_TEAM)
            for (int64_t i = 0; i < threads; i++)
                records_change_word(words, pitch, fields, work, i);
        }
    }
}

static ob_status plain(ob_run *run, int64_t steps) {
    launch_steps(run->problem, run->buffers[RECORDS_ARRAY], steps, run->device);
    return records_passed(run, steps);
}

static ob_status mapped(ob_run *run, int64_t steps) {
    const records *r = run->problem;
    const int64_t count = r->count * r->pitch;
    uint32_t *words = run->host[RECORDS_ARRAY];
#pragma omp target data device(run->device) map(tofrom : words[0 : count]) use_device_ptr(words)
    launch_steps(r, words, steps, run->device);
    run->bytes_in = run->bytes_out += (double)count * sizeof *words;
    return records_passed(run, steps);
}

// A mapping that doesn't fit would end the process.
static ob_status prepare_mapped(ob_run *run) {
    const records *r = run->problem;
    return ob_require_room(run, (size_t)(r->count * r->pitch) * sizeof(uint32_t));
}

#pragma omp begin declare target
static void change_record(uint32_t *words, int count, int64_t work) {
    records_change(words, count, work);
}
#pragma omp end declare target

// The device has an address of its own for the procedure, so it is asked for it.
static ob_status prepare_callback(ob_run *run) {
    records_procedure *on_device = NULL;
#pragma omp target device(run->device) map(from : on_device)
    on_device = change_record;
    run->state = (void *)on_device;
    return OB_OK;
}

static ob_status callback(ob_run *run, int64_t steps) {
    const records *r = run->problem;
    const int64_t count = r->count, pitch = r->pitch, fields = r->fields, work = r->work,
                  calls = records_calls(r);
    const int teams = teams_for(calls);
    uint32_t *words = run->buffers[RECORDS_ARRAY];
    void *procedure = run->state;
    for (int64_t step = 0; step < steps; step++) {
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(words, procedure)         \
    num_teams(teams) thread_limit(RECORDS_TEAM)
        for (int64_t call = 0; call < calls; call++) {
            const records own = {count, pitch, fields, work};
            records_call(&own, words, (records_procedure *)procedure, call);
        }
    }
    return records_passed(run, steps);
}

static ob_status convert(ob_run *run, bool back) {
    const records *r = run->problem;
    const int64_t count = r->count, pitch = r->pitch, fields = r->fields, groups = records_groups(r);
    const int teams = teams_for(groups);
    uint32_t *structs = run->buffers[RECORDS_ARRAY], *arrays = run->state;
#pragma omp target teams distribute parallel for device(run->device) is_device_ptr(structs, arrays)          \
    num_teams(teams) thread_limit(RECORDS_TEAM)
    for (int64_t group = 0; group < groups; group++) {
        const records own = {count, pitch, fields, 0};
        records_convert(&own, structs, arrays, group, back);
    }
    return records_passed(run, 1);
}

static ob_status to_arrays(ob_run *run) {
    return convert(run, false);
}

static ob_status to_structs(ob_run *run) {
    return convert(run, true);
}

static ob_status soa(ob_run *run, int64_t steps) {
    const records dense = records_dense(run->problem);
    launch_steps(&dense, run->state, steps, run->device);
    return records_passed_soa(run, steps);
}

static ob_status process_chunk(const void *argument, void *device, size_t count) {
    records_stream stream = *(const records_stream *)argument;
    stream.r.count = (int64_t)count;
    launch_steps(&stream.r, device, stream.steps, stream.device);
    return OB_OK;
}

static ob_status streamed(ob_run *run, int64_t steps) {
    return records_stream_steps(run, steps, false, process_chunk);
}

static ob_status packed(ob_run *run, int64_t steps) {
    return records_stream_steps(run, steps, true, process_chunk);
}

const ob_variant OB_VARIANTS[] = {
    {"plain", RECORDS_PLAIN, .step = plain},
    {"mapped", "plain, with target data and a map clause inside the clock", .step = mapped,
     .prepare = prepare_mapped, .copies_itself = true},
    {"callback", RECORDS_CALLBACK, .step = callback, .prepare = prepare_callback},
    {"soa", RECORDS_SOA, .step = soa, .prepare = records_prepare_soa, .enter = to_arrays,
     .leave = to_structs},
    {"streamed", RECORDS_STREAMED, .step = streamed, .prepare = records_prepare_streamed,
     .copies_itself = true, .uses_pool = true},
    {"packed", RECORDS_PACKED, .step = packed, .prepare = records_prepare_packed, .copies_itself = true,
     .uses_pool = true},
    {0},
};
