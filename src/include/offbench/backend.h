// A backend: memory, copies, synchronising and probing. Workloads and variants don't need this header.
#ifndef OFFBENCH_BACKEND_H
#define OFFBENCH_BACKEND_H

#include <offbench/host.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ob_place { OB_ON_CPU, OB_ON_GPU, OB_ON_HOST_OFFLOAD } ob_place;

typedef struct ob_device {
    ob_place place; // OB_ON_GPU only once a probe has run on one
    int number;     // as the backend's runtime counts
} ob_device;

typedef enum ob_direction { OB_TO_DEVICE, OB_TO_HOST, OB_WITHIN_DEVICE } ob_direction;

// What a backend with memory of its own adds.
typedef struct ob_offload {
    // Readies the calling thread to allocate, unless it is the one that opened the backend.
    ob_status (*attach)(void);
    ob_status (*allocate)(size_t bytes, void **memory);
    ob_status (*release)(void *memory);
    ob_status (*allocate_pinned)(size_t bytes, void **memory);
    ob_status (*release_pinned)(void *memory);
    // The runtime's own copy. Complete on return, and safe from several threads at once.
    ob_status (*copy)(void *to, const void *from, size_t bytes, ob_direction direction);
    // `memory` is 16-byte aligned.
    ob_status (*fill)(void *memory, unsigned char byte, size_t bytes);
    // Waits for all queued work, and reports a launch that failed.
    ob_status (*synchronise)(void);
    // The same for the work in the calling thread's own queue alone.
    ob_status (*finish_own)(void);
} ob_offload;

typedef struct ob_backend {
    // Finds and proves the device, or says why there is none: OB_SKIPPED if the build has no code for any
    // device that is there. NULL on the CPU.
    ob_status (*open)(int gpu, ob_device *device);
    // Starts and binds the host threads that a case uses; `rest` puts them to sleep, so that they never spin
    // while another backend is timed.
    ob_status (*wake)(int threads);
    ob_status (*rest)(void);
    // Runs a task on those threads, so that each first touches the memory that it will use.
    void (*parallel)(ob_task *task, void *argument);
    // OpenMP alone: the same on a team of the calling thread's own, without waking or binding.
    void (*parallel_with)(int threads, ob_task *task, void *argument);
    // Within such a task: waits until all its threads have arrived. NULL where they are the pool's.
    void (*barrier)(void);
    bool threaded;             // a CPU backend whose cases have a thread count
    const ob_offload *offload; // NULL on the CPU
} ob_backend;

#ifdef __cplusplus
}
#endif
#endif
