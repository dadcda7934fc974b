#include "backends/staging.h"

#include "backends/link.h"

#include <offbench/kernel.h>

#include <math.h>

#include <string.h>

// Each copy keeps the link idle for some 10 µs, so smaller chunks lose more than more threads win.
enum { LEAST_CHUNK_BYTES = 256 << 10, CHUNK_BYTES = 8 << 20, CALL_BYTES = 64 << 10, MOST_THREADS = 16 };

typedef struct job {
    const ob_staging *staging;
    char *to;
    const char *from;
    size_t bytes, chunk_bytes;
    ob_direction direction;
    atomic_size_t next;
    ob_link_queue queue;
    ob_failure failure;
} job;

// A copy's first and last chunk overlap with nothing, so there should be many; but each costs a call.
// The geometric mean of the whole and of what one thread copies during a call balances the two.
size_t ob_staging_chunk_bytes(size_t bytes) {
    const size_t chunk = (size_t)sqrt((double)bytes * CALL_BYTES) / 4096 * 4096;
    return chunk < LEAST_CHUNK_BYTES ? LEAST_CHUNK_BYTES : chunk < CHUNK_BYTES ? chunk : CHUNK_BYTES;
}

ob_staging ob_staging_plan(const ob_offload *offload, size_t bytes, int threads) {
    const size_t chunk_bytes = ob_staging_chunk_bytes(bytes), chunks = bytes / chunk_bytes;
    return (ob_staging){offload, (int)ob_clamp((int64_t)chunks, 1, ob_min(threads, MOST_THREADS)),
                        chunk_bytes};
}

ob_status ob_staging_open(ob_staging *staging, const ob_offload *offload, size_t bytes, int threads) {
    *staging = ob_staging_plan(offload, bytes, threads);
    return offload->allocate_pinned((size_t)staging->threads * staging->chunk_bytes,
                                    (void **)&staging->pinned);
}

ob_status ob_staging_close(ob_staging *staging) {
    char *pinned = staging->pinned;
    staging->pinned = NULL;
    return pinned ? staging->offload->release_pinned(pinned) : OB_OK;
}

static ob_status move_chunk(job *j, char *pinned, size_t at, size_t bytes) {
    // The link reads memory faster than it reads another core's cache.
    if (j->direction == OB_TO_DEVICE) {
        ob_stream_copy(pinned, j->from + at, bytes);
        ob_stream_fence();
        return ob_queued_copy(&j->queue, j->staging->offload, j->to + at, pinned, bytes, OB_TO_DEVICE);
    }
    OB_TRY(ob_queued_copy(&j->queue, j->staging->offload, pinned, j->from + at, bytes, OB_TO_HOST));
    if (j->bytes > ob_host_cache_bytes())
        ob_stream_copy(j->to + at, pinned, bytes);
    else
        memcpy(j->to + at, pinned, bytes);
    return OB_OK;
}

static void move_chunks(void *argument, int thread, int threads) {
    (void)threads;
    job *j = argument;
    if (thread >= j->staging->threads)
        return;
    char *pinned = j->staging->pinned + (size_t)thread * j->staging->chunk_bytes;
    for (size_t at; (at = atomic_fetch_add(&j->next, j->chunk_bytes)) < j->bytes;) {
        const size_t left = j->bytes - at;
        if (move_chunk(j, pinned, at, left < j->chunk_bytes ? left : j->chunk_bytes) != OB_OK) {
            ob_failure_keep(&j->failure);
            break;
        }
    }
    ob_stream_fence();
}

ob_status ob_staged_copy(const ob_staging *staging, void *to, const void *from, size_t bytes,
                         ob_direction direction) {
    const size_t chunk_bytes = ob_staging_chunk_bytes(bytes);
    job j = {
        .staging = staging,
        .to = to,
        .from = from,
        .bytes = bytes,
        .chunk_bytes = chunk_bytes < staging->chunk_bytes ? chunk_bytes : staging->chunk_bytes,
        .direction = direction,
    };
    ob_pool_run(move_chunks, &j);
    return ob_failure_status(&j.failure);
}
