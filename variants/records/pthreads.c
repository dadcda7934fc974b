#include "shares.h"

typedef struct job {
    void (*share)(const records *r, uint32_t *words, int thread, int threads);
    records r;
    uint32_t *words;
    int64_t steps;
} job;

static void step_share(void *argument, int thread, int threads) {
    const job j = *(const job *)argument;
    for (int64_t step = 0; step < j.steps; step++)
        j.share(&j.r, j.words, thread, threads);
}

static ob_status plain(ob_run *run, int64_t steps) {
    job j = {records_plain_share, *(const records *)run->problem, run->buffers[RECORDS_ARRAY], steps};
    ob_pool_run(step_share, &j);
    return records_passed(run, steps);
}

static ob_status callback(ob_run *run, int64_t steps) {
    job j = {records_callback_share, *(const records *)run->problem, run->buffers[RECORDS_ARRAY], steps};
    ob_pool_run(step_share, &j);
    return records_passed(run, steps);
}

static ob_status soa(ob_run *run, int64_t steps) {
    job j = {records_plain_share, records_dense(run->problem), run->state, steps};
    ob_pool_run(step_share, &j);
    return records_passed_soa(run, steps);
}

static void to_arrays_share(void *run, int thread, int threads) {
    records_convert_share(run, false, thread, threads);
}

static void to_structs_share(void *run, int thread, int threads) {
    records_convert_share(run, true, thread, threads);
}

static ob_status to_arrays(ob_run *run) {
    ob_pool_run(to_arrays_share, run);
    return records_passed(run, 1);
}

static ob_status to_structs(ob_run *run) {
    ob_pool_run(to_structs_share, run);
    return records_passed(run, 1);
}

const ob_variant OB_VARIANTS[] = {
    {"plain", RECORDS_PLAIN, .step = plain},
    {"callback", RECORDS_CALLBACK, .step = callback},
    {"soa", RECORDS_SOA, .step = soa, .prepare = records_prepare_soa, .enter = to_arrays,
     .leave = to_structs},
    {0},
};
