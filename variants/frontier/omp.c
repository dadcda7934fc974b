#include "strategies.h"

#include <omp.h>

static ob_status solve(ob_run *run, int64_t steps, frontier_rounds *work) {
    for (int64_t step = 0; step < steps; step++) {
#pragma omp parallel
        for (int64_t round = 0;
             work((frontier_thread){run, omp_get_thread_num(), omp_get_num_threads()}, round); round++) {
#pragma omp barrier
        }
    }
    return OB_OK;
}
