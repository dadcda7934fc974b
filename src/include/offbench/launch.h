// One way to run a job on a CPU's threads, whether the backend is serial, pthreads or omp.
//
//     static void smooth(ob_thread *self, const void *argument) {
//         const ob_range mine = ob_own_share(self, count);
//         ...
//         ob_barrier(self);
//         ...
//     }
//     ob_parallel(run, smooth, &argument);
//
// Outside the harness, pass a zeroed ob_run with `backend` and `threads` set.
#ifndef OFFBENCH_LAUNCH_H
#define OFFBENCH_LAUNCH_H

#include <offbench/host.h>
#include <offbench/variant.h>

#ifdef __cplusplus
extern "C" {
#endif

// One of a job's threads. The caller of ob_parallel is number 0, and the only one that may write to `run`.
typedef struct ob_thread {
    ob_run *run;
    int number, count;
    int64_t barriers; // passed so far
} ob_thread;

typedef void ob_job(ob_thread *self, const void *argument);

// Runs `job` on all threads of the run's backend, and waits for them. It adds one to run->launches, and the
// job's barriers to run->barriers. Not reentrant.
void ob_parallel(ob_run *run, ob_job *job, const void *argument);

// Waits until all the job's threads have arrived. Each then sees what the others wrote before.
void ob_barrier(ob_thread *self);

// Counts a parallel region that is written out as a pragma, with the barriers within it.
static inline void ob_count_region(ob_run *run, int64_t barriers) {
    run->launches++;
    run->barriers += run->threads > 1 ? barriers : 0;
}

// This thread's part of `count` items.
static inline ob_range ob_own_share(const ob_thread *self, int64_t count) {
    return ob_share((size_t)count, self->number, self->count);
}

#ifdef __cplusplus
}
#endif
#endif
