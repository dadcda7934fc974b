// The core's control of the persistent pthreads pool. Tasks use it through <offbench/host.h>.
#ifndef OB_HOST_POOL_H
#define OB_HOST_POOL_H

#include <offbench/host.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { OB_MAX_THREADS = 1024 };

// Makes `threads` bound threads, the caller among them, ready for ob_pool_run. They spin between tasks.
ob_status ob_pool_wake(int threads);

// Has them sleep between tasks until the next wake, while something else needs the CPUs.
void ob_pool_stop_spinning(void);

// Puts them to sleep and unbinds the caller. Until the next wake, ob_pool_run uses the caller alone.
ob_status ob_pool_rest(void);

typedef struct ob_transfer_job {
    void *to;
    const void *from; // NULL to write `byte` everywhere
    unsigned char byte;
    size_t bytes;
} ob_transfer_job;

// A task that does one thread's share of an ob_transfer_job.
void ob_copy_share(void *job, int thread, int threads);

#ifdef __cplusplus
}
#endif

#endif
