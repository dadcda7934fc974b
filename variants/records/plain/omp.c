#include "common.h"

#include <omp.h>

static ob_status plain(ob_run *run, int64_t steps) {
#pragma omp parallel
    for (int64_t step = 0; step < steps; step++)
        records_plain_share(run->problem, records_words(run), omp_get_thread_num(), omp_get_num_threads());
    ob_count_region(run, 0);
    run->passes += steps;
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"plain", RECORDS_PLAIN, plain, .solves = true}, {0}};
