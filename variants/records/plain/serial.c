#include "common.h"

static ob_status plain(ob_run *run, int64_t steps) {
    for (int64_t step = 0; step < steps; step++)
        records_plain_share(run->problem, records_words(run), 0, 1);
    run->passes += steps;
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"plain", RECORDS_PLAIN, plain}, {0}};
