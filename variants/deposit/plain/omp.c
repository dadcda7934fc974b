#define ACCESS DEPOSIT_SHARED
#include "slots.h"

#include <omp.h>

static ob_status plain(ob_run *run, int64_t steps) {
    const deposit_data *data = run->state;
    const int64_t first = run->steps_done;
#pragma omp parallel
    for (int64_t step = first; step < first + steps; step++) {
        const int thread = omp_get_thread_num(), threads = omp_get_num_threads();
        if (step > first) {
#pragma omp barrier
        }
        add_slots(*data, ob_share((size_t)deposit_slots(&data->d, step + 1), thread, threads), step);
#pragma omp barrier
        deposit_yield_phase(data, step, thread, threads);
    }
    ob_count_region(run, 2 * steps - 1);
    run->passes += steps;
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"plain", DEPOSIT_PLAIN, plain, prepare, deposit_release}, {0}};
