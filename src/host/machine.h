// What this process may use of the machine, and the one clock.
#ifndef OB_HOST_MACHINE_H
#define OB_HOST_MACHINE_H

#include <offbench/host.h>

#include <stdbool.h>

// Seconds of monotonic wall time.
double ob_now_s(void);

// Saves the affinity mask and reads the topology. Call it before any thread is bound.
ob_status ob_machine_open(void);

// The CPUs in the affinity mask, and how many threads the cgroup's quota lets run on them at once.
int ob_machine_cpus(void);
int ob_machine_threads(void);

// Physical cores: all that the machine has, and those that `threads` bound threads occupy.
int ob_machine_cores(void);
int ob_machine_cores_used(int threads);

const char *ob_machine_cpu_name(void);

// Binds the calling thread to the CPU of thread number `thread`, or frees it to use the whole mask.
// Every core gets one thread before any gets two.
ob_status ob_machine_bind(int thread);
ob_status ob_machine_unbind(void);

// The CPU that ob_machine_bind gives that thread.
int ob_machine_cpu_of(int thread);

// For a library, which has no business moving its caller's threads: from now on thread 0 is left where it is,
// and the others may use the whole mask.
void ob_machine_never_bind(void);

#endif
