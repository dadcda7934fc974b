#include "shares.h"

static ob_status plain(ob_run *run, int64_t steps) {
    for (int64_t step = 0; step < steps; step++)
        records_plain_share(run->problem, run->buffers[RECORDS_ARRAY], 0, 1);
    return records_passed(run, steps);
}

static ob_status callback(ob_run *run, int64_t steps) {
    for (int64_t step = 0; step < steps; step++)
        records_callback_share(run->problem, run->buffers[RECORDS_ARRAY], 0, 1);
    return records_passed(run, steps);
}

static ob_status to_arrays(ob_run *run) {
    records_convert_share(run, false, 0, 1);
    return records_passed(run, 1);
}

static ob_status soa(ob_run *run, int64_t steps) {
    const records dense = records_dense(run->problem);
    for (int64_t step = 0; step < steps; step++)
        records_plain_share(&dense, run->state, 0, 1);
    return records_passed_soa(run, steps);
}

static ob_status to_structs(ob_run *run) {
    records_convert_share(run, true, 0, 1);
    return records_passed(run, 1);
}

const ob_variant OB_VARIANTS[] = {
    {"plain", RECORDS_PLAIN, .step = plain},
    {"callback", RECORDS_CALLBACK, .step = callback},
    {"soa", RECORDS_SOA, .step = soa, .prepare = records_prepare_soa, .enter = to_arrays,
     .leave = to_structs},
    {0},
};
