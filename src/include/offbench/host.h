// The host's memory and threads, for workloads, readers and CPU variants.
#ifndef OFFBENCH_HOST_H
#define OFFBENCH_HOST_H

#include <offbench/compiler.h>
#include <offbench/status.h>

#ifdef __cplusplus
extern "C" {
#endif

// Sums and products of sizes. They stop at SIZE_MAX, which no memory check accepts, instead of wrapping.
static inline size_t ob_size_add(size_t a, size_t b) {
    return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}
static inline size_t ob_size_mul(size_t a, size_t b) {
    return b && a > SIZE_MAX / b ? SIZE_MAX : a * b;
}

// OB_TOO_BIG, naming `what`, the bytes needed and the bytes there are, unless the host has `bytes` free.
ob_status ob_host_require(size_t bytes, const char *what);

// Page-aligned, untouched memory for free(), after the same check.
ob_status ob_host_allocate(size_t bytes, const char *what, void **memory);

// The size of all last-level caches that this process can use.
size_t ob_host_cache_bytes(void);

// memcpy whose stores bypass the cache: a third less memory traffic where nothing reads `to` soon.
// Other threads see the bytes after ob_stream_fence().
void ob_stream_copy(void *to, const void *from, size_t bytes);
void ob_stream_fence(void);

// One thread's part of a parallel job; `thread` counts from 0.
typedef void ob_task(void *argument, int thread, int threads);

// Runs `task` on every thread of the persistent pool, the caller being thread 0, and waits for all.
// Not reentrant.
void ob_pool_run(ob_task *task, void *argument);

// Within a task: waits until every thread of the pool has arrived.
void ob_pool_barrier(void);

// memcpy on every thread of the pool.
void ob_pool_copy(void *to, const void *from, size_t bytes);

typedef struct ob_range {
    size_t begin, end;
} ob_range;

// Part `thread` of `count` items cut into `threads` contiguous parts that differ by at most one.
static inline ob_range ob_share(size_t count, int thread, int threads) {
    const size_t index = (size_t)thread;
    const size_t each = count / (size_t)threads;
    const size_t extra = count % (size_t)threads;
    const size_t begin = index * each + (index < extra ? index : extra);
    const ob_range range = {begin, begin + each + (index < extra)};
    return range;
}

#ifdef __cplusplus
}
#endif
#endif
