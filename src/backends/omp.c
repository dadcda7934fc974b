// OpenMP on the CPU. Threads are bound here, as the pool's are, whatever OMP_PROC_BIND says.
#include "backends/backends.h"
#include "host/machine.h"

#include <omp.h>

static ob_status wake(int threads) {
    omp_set_dynamic(0);
    omp_set_num_threads(threads);
    int bound = 0;
#pragma omp parallel reduction(+ : bound)
    bound += ob_machine_bind(omp_get_thread_num()) == OB_OK;
    if (bound != threads)
        return ob_fail(OB_FAILED, "OpenMP bound %d of %d threads; is OMP_THREAD_LIMIT set?", bound, threads);
    return OB_OK;
}

static ob_status rest(void) {
    // Nonzero only says that the threads were asleep already.
    (void)omp_pause_resource(omp_pause_soft, omp_get_initial_device());
    return ob_machine_unbind();
}

static void parallel_with(int threads, ob_task *task, void *argument) {
#pragma omp parallel num_threads(threads)
    task(argument, omp_get_thread_num(), omp_get_num_threads());
}

static void parallel(ob_task *task, void *argument) {
    parallel_with(omp_get_max_threads(), task, argument);
}

static void barrier(void) {
#pragma omp barrier
}

const ob_backend ob_omp_backend = {
    .wake = wake,
    .rest = rest,
    .parallel = parallel,
    .parallel_with = parallel_with,
    .barrier = barrier,
    .threaded = true,
};
