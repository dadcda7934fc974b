// A variant: one implementation of a workload on one backend. It only does the work. The core allocates,
// copies, resets, synchronises, times and checks.
#ifndef OFFBENCH_VARIANT_H
#define OFFBENCH_VARIANT_H

#include <offbench/rows.h>
#include <offbench/workload.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { OB_MAILBOX_BYTES = 512 };

typedef struct ob_run {
    const void *problem;
    ob_scenario scenario;
    int threads;         // how many a CPU variant uses
    int device;          // for OpenMP's device() clause; CUDA's current device is already set
    int multiprocessors; // the GPU's, for sizing launches; 1 elsewhere

    // The plan's buffers in the backend's memory, at least 16-byte aligned. A variant may exchange two of one
    // size: the result is what each slot points to at the end.
    void *buffers[OB_MAX_BUFFERS];
    // On a GPU backend the host's side of them, but for spares: for variants that copy for themselves or
    // relocate pointers.
    void *host[OB_MAX_BUFFERS];
    void *state;        // the variant's own
    int64_t steps_done; // in this run, before this call; above 0 only in `every-step`

    // For the launchers of <offbench/launch.h> and <offbench/launch_gpu.h>.
    const struct ob_backend *backend; // whose threads ob_parallel uses; NULL for the calling thread alone
    bool own_queue;                   // CUDA launches go to the calling thread's stream, not the default one
    uint64_t *device_barriers;        // where a resident kernel counts its barriers, or NULL
    void *
        mailbox; // OB_MAILBOX_BYTES of the host's memory that a kernel can write, which saves a copy; or NULL
    bool ran_resident; // whether that count needs reading

    // These tell the core which ceiling binds a variant. The launchers count the first two, and a variant
    // adds what it launches in some other way. The others are the variant's to count.
    int64_t launches;    // kernels and parallel regions
    int64_t barriers;    // among a CPU's threads, or across a GPU's teams
    int64_t passes;      // over the data in memory
    double items, bytes; // work done and memory moved beyond the plan's figures, where the data decides them
    double flops;        // operations, likewise
    double bytes_in, bytes_out; // over the link, in copies that the core doesn't see
} ob_run;

// Only `strategy` and `step` are required.
typedef struct ob_variant {
    const char *strategy;
    const char *summary;

    // Advances by `steps`. It may return with GPU work still queued.
    ob_status (*step)(ob_run *run, int64_t steps);

    // Allocation and set-up that don't depend on the data: measured, but outside the clock.
    // OB_SKIPPED declines the case. `release` follows even a failed `prepare`.
    ob_status (*prepare)(ob_run *run);
    void (*release)(ob_run *run);

    // Conversion to and from a layout of the variant's own: in the clock, except in `resident`.
    ob_status (*enter)(ob_run *run);
    ob_status (*leave)(ob_run *run);

    ob_accuracy accuracy;
    bool copies_itself; // works from run->host, gets no device buffers or staging, and sits out `resident`
    bool uses_pool;     // a GPU variant that gives the host's threads work, through ob_pool_run
    bool unranked;      // does different work, so it is shown but wins no verdict
    bool solves;        // its backend's fastest in general, which `solve` takes by default
} ob_variant;

// Guarded, poisoned memory of the run's backend, for `prepare`. The core frees it.
ob_status ob_scratch(ob_run *run, size_t bytes, void **memory);

// OB_TOO_BIG unless the backend has `bytes` free, for a variant that allocates in a way of its own.
ob_status ob_require_room(const ob_run *run, size_t bytes);

// Like ob_scratch, on the host, of the case's kind of host memory, for a GPU variant.
ob_status ob_host_scratch(ob_run *run, size_t bytes, void **memory);

// Gives the run its mailbox, in a GPU variant's `prepare`.
ob_status ob_open_mailbox(ob_run *run);

// For a GPU variant's own copies. Each waits for queued work, copies as the case says, direct or staged, and
// is booked as time on the link.
ob_status ob_upload(ob_run *run, void *device, const void *host, size_t bytes);
ob_status ob_download(ob_run *run, void *host, const void *device, size_t bytes);

// For a GPU variant that copies for itself and uses the pool: streams rows through the GPU, with upload,
// work and download overlapped. The first is for `prepare`, and looks only at the rows' sizes.
ob_status ob_prepare_streaming(ob_run *run, const ob_rows *rows);
ob_status ob_stream_rows(ob_run *run, const ob_rows *rows);

// Adds a value to a series, which the result file keeps from the last run under "metrics". Cheap enough for
// the clock. `name` is a string literal. A run keeps up to 8 series of up to 4,096 values.
void ob_metric(ob_run *run, const char *name, double value);

// The same with the seconds since the clock started. It doesn't wait for the device.
void ob_metric_time(ob_run *run, const char *name);

static inline void ob_exchange(ob_run *run, int a, int b) {
    void *const held = run->buffers[a];
    run->buffers[a] = run->buffers[b];
    run->buffers[b] = held;
}

// Each variant file defines this array, ending in an empty entry. The build gives it a name of its own.
#ifdef OB_VARIANTS
extern const ob_variant OB_VARIANTS[];
#endif

#ifdef __cplusplus
}
#endif
#endif
