#include "strategies.h"

#include <offbench/host.h>

typedef struct job {
    ob_run *run;
    frontier_rounds *work;
} job;

static void solve_share(void *argument, int thread, int threads) {
    const job j = *(const job *)argument;
    for (int64_t round = 0; j.work((frontier_thread){j.run, thread, threads}, round); round++)
        ob_pool_barrier();
}

static ob_status solve(ob_run *run, int64_t steps, frontier_rounds *work) {
    job j = {run, work};
    for (int64_t step = 0; step < steps; step++)
        ob_pool_run(solve_share, &j);
    return OB_OK;
}
