#include "backends/meters/lost_time.h"

#include "host/machine.h"
#include "host/pool.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

typedef struct thread_reading {
    pid_t id; // 0 where the kernel keeps no scheduler statistics
    long sleeps, preemptions;
    double now_s, running_s, queued_s;
} thread_reading;

typedef struct reading {
    int threads;
    double process_s; // the CPU time of all this process's threads
    thread_reading of[OB_MAX_THREADS];
    double steal_ticks[CPU_SETSIZE];
} reading;

static reading before, after;

static void read_thread(void *argument, int thread, int threads) {
    reading *r = argument;
    thread_reading *own = &r->of[thread];
    if (thread == 0)
        r->threads = threads;
    char line[128];
    struct rusage usage;
    struct timespec running;
    FILE *file = fopen("/proc/thread-self/schedstat", "re");
    *own = (thread_reading){.now_s = ob_now_s()};
    if (!file)
        return;
    if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &running) == 0 && getrusage(RUSAGE_THREAD, &usage) == 0 &&
        fgets(line, sizeof line, file) && strchr(line, ' ')) {
        own->id = gettid();
        own->sleeps = usage.ru_nvcsw;
        own->preemptions = usage.ru_nivcsw;
        own->running_s = (double)running.tv_sec + 1e-9 * (double)running.tv_nsec;
        own->queued_s = 1e-9 * strtod(strchr(line, ' '), NULL); // the second field
    }
    (void)fclose(file);
}

// The time that the hypervisor has kept each CPU from this guest.
static void read_steal(reading *r) {
    enum { STEAL_COLUMN = 8 };
    FILE *file = fopen("/proc/stat", "re");
    if (!file)
        return;
    char line[512];
    while (fgets(line, sizeof line, file) && strncmp(line, "cpu", 3) == 0) {
        char *next = NULL;
        const size_t cpu = strtoul(line + 3, &next, 10);
        for (int column = 0; column < STEAL_COLUMN && line[3] != ' ' && cpu < CPU_SETSIZE; column++)
            r->steal_ticks[cpu] = strtod(next, &next);
    }
    (void)fclose(file);
}

static void read_threads(const ob_backend *backend, reading *r) {
    struct timespec running = {0};
    backend->parallel(read_thread, r);
    (void)clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &running); // cannot fail on Linux
    r->process_s = (double)running.tv_sec + 1e-9 * (double)running.tv_nsec;
}

void ob_lost_time_start(const ob_backend *backend) {
    read_steal(&before);
    read_threads(backend, &before);
}

// A thread that never slept lost all the time in which it didn't run. That includes what a hypervisor took,
// if the kernel knows of it, and to the microsecond. One that slept lost the time that it spent in the run
// queue, less what it takes to wake an idle CPU; unless nothing ever took its CPU, when that was all waking.
static double scheduler_loss_s(const thread_reading *a, const thread_reading *b) {
    const double wake_s = 50e-6;
    if (!a->id || a->id != b->id)
        return 0;
    if (a->sleeps == b->sleeps)
        return (b->now_s - a->now_s) - (b->running_s - a->running_s);
    return a->preemptions == b->preemptions
               ? 0
               : b->queued_s - a->queued_s - wake_s * (double)(b->sleeps - a->sleeps);
}

// What the process's other threads ran for, such as a GPU driver's. That is part of the case, not other work.
static double helpers_s(void) {
    double time_s = after.process_s - before.process_s;
    for (int i = 0; i < after.threads && i < before.threads; i++)
        time_s -= after.of[i].running_s - before.of[i].running_s;
    return fmax(time_s, 0);
}

double ob_lost_time_share(const ob_backend *backend) {
    read_threads(backend, &after);
    read_steal(&after);
    // With more threads than CPUs, they wait for each other.
    const bool own_cpus = after.threads <= ob_machine_threads();
    const double own_s = helpers_s();
    double squares = 0;
    for (int i = 0; i < after.threads && i < before.threads; i++) {
        const int cpu = ob_machine_cpu_of(i);
        // One tick may be the counter's rounding.
        const double steal_s =
            (after.steal_ticks[cpu] - before.steal_ticks[cpu] - 1) / (double)sysconf(_SC_CLK_TCK);
        const double lost_s =
            fmax(steal_s, own_cpus ? fmax(0, scheduler_loss_s(&before.of[i], &after.of[i]) - own_s) : 0);
        squares += lost_s * lost_s;
    }
    return sqrt(squares) / (after.of[0].now_s - before.of[0].now_s);
}
