#include "shares.h"

#include <omp.h>

static ob_status plain(ob_run *run, int64_t steps) {
#pragma omp parallel
    for (int64_t step = 0; step < steps; step++)
        records_plain_share(run->problem, run->buffers[RECORDS_ARRAY], omp_get_thread_num(),
                            omp_get_num_threads());
    return records_passed(run, steps);
}

static ob_status callback(ob_run *run, int64_t steps) {
#pragma omp parallel
    for (int64_t step = 0; step < steps; step++)
        records_callback_share(run->problem, run->buffers[RECORDS_ARRAY], omp_get_thread_num(),
                               omp_get_num_threads());
    return records_passed(run, steps);
}

static ob_status to_arrays(ob_run *run) {
#pragma omp parallel
    records_convert_share(run, false, omp_get_thread_num(), omp_get_num_threads());
    return records_passed(run, 1);
}

static ob_status soa(ob_run *run, int64_t steps) {
    const records dense = records_dense(run->problem);
#pragma omp parallel
    for (int64_t step = 0; step < steps; step++)
        records_plain_share(&dense, run->state, omp_get_thread_num(), omp_get_num_threads());
    return records_passed_soa(run, steps);
}

static ob_status to_structs(ob_run *run) {
#pragma omp parallel
    records_convert_share(run, true, omp_get_thread_num(), omp_get_num_threads());
    return records_passed(run, 1);
}

const ob_variant OB_VARIANTS[] = {
    {"plain", RECORDS_PLAIN, .step = plain, .solves = true},
    {"callback", RECORDS_CALLBACK, .step = callback},
    {"soa", RECORDS_SOA, .step = soa, .prepare = records_prepare_soa, .enter = to_arrays,
     .leave = to_structs},
    {0},
};
