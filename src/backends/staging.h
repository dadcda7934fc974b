// Fast copies from and to pageable memory, for any GPU backend. The runtime's own copy moves the bytes
// through pinned memory with one thread, at a fraction of the link's rate. Here every thread of the pool
// moves chunks through a pinned buffer of its own.
#ifndef OB_BACKENDS_STAGING_H
#define OB_BACKENDS_STAGING_H

#include <offbench/backend.h>

typedef struct ob_staging {
    const ob_offload *offload;
    int threads; // as many as are worth waking
    size_t chunk_bytes;
    char *pinned;
} ob_staging;

// The size of chunk that suits a copy of `bytes`.
size_t ob_staging_chunk_bytes(size_t bytes);

// Buffers that suit copies of about `bytes`, for up to `threads` threads. Any size works with them. The
// caller supplies `pinned`, with a chunk for each thread.
ob_staging ob_staging_plan(const ob_offload *offload, size_t bytes, int threads);

// The same, with pinned memory of its own.
ob_status ob_staging_open(ob_staging *staging, const ob_offload *offload, size_t bytes, int threads);
ob_status ob_staging_close(ob_staging *staging);

// Complete on return. `direction` is OB_TO_DEVICE or OB_TO_HOST.
ob_status ob_staged_copy(const ob_staging *staging, void *to, const void *from, size_t bytes,
                         ob_direction direction);

#endif
