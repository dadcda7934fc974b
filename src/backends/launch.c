// The CPU launcher, on whichever threads the backend has.
#include <offbench/backend.h>
#include <offbench/launch.h>

typedef struct launch {
    ob_run *run;
    ob_job *job;
    const void *argument;
} launch;

// Each thread counts for itself, so that none writes to a cache line that the others read.
static void run_thread(void *argument, int thread, int threads) {
    const launch l = *(const launch *)argument;
    ob_thread self = {l.run, thread, threads};
    l.job(&self, l.argument);
    if (thread == 0 && self.barriers)
        l.run->barriers += self.barriers;
}

void ob_parallel(ob_run *run, ob_job *job, const void *argument) {
    launch l = {run, job, argument};
    if (!run->backend)
        run_thread(&l, 0, 1);
    else if (run->backend->parallel_with)
        run->backend->parallel_with(run->threads, run_thread, &l);
    else
        run->backend->parallel(run_thread, &l);
    run->launches++;
}

void ob_barrier(ob_thread *self) {
    if (self->count == 1)
        return;
    self->barriers++;
    if (self->run->backend->barrier)
        self->run->backend->barrier();
    else
        ob_pool_barrier();
}
