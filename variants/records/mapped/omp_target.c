#include "common.h"

// A mapping that doesn't fit would end the process.
static ob_status prepare(ob_run *run) {
    const records r = records_of(run);
    return ob_require_room(run, (size_t)(r.count * r.pitch) * sizeof(uint32_t));
}

static ob_status mapped(ob_run *run, int64_t steps) {
    const records r = records_of(run);
    const int64_t count = r.count * r.pitch;
    uint32_t *words = run->host[RECORDS_ARRAY];
    ob_status status = OB_OK;
#pragma omp target data device(run->device) map(tofrom : words[0 : count]) use_device_ptr(words)
    status = records_launch_steps(run, (records_steps){r, words, steps});
    run->bytes_in = run->bytes_out += (double)count * sizeof *words;
    run->passes += steps;
    return status;
}

const ob_variant OB_VARIANTS[] = {{"mapped", "plain, with target data and a map clause inside the clock",
                                   mapped, prepare, .copies_itself = true},
                                  {0}};
