// An OpenMP program that starts the pool as the library does, and prints how many CPUs that finds and uses.
#include "host/machine.h"
#include "host/pool.h"

#include <sched.h>
#include <stdio.h>

static void count_cpus(void *count, int thread, int threads) {
    cpu_set_t mask;
    if (thread == threads - 1 && sched_getaffinity(0, sizeof mask, &mask) == 0)
        *(int *)count = CPU_COUNT(&mask);
}

int main(void) {
    int count = 0;
#pragma omp parallel num_threads(1)
    count = -1;
    ob_machine_never_bind();
    if (ob_machine_open() != OB_OK || ob_pool_wake(2) != OB_OK)
        return 1;
    ob_pool_run(count_cpus, &count);
    printf("cpus=%d\npool_cpus=%d\n", ob_machine_cpus(), count);
    return 0;
}
