#include "backends/staging.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

// A call into the runtime costs some 10 µs, so smaller chunks lose more than more threads win.
enum { LEAST_CHUNK_BYTES = 256 << 10, CHUNK_BYTES = 2 << 20, MOST_THREADS = 16 };

typedef struct job {
    const ob_staging *staging;
    char *to;
    const char *from;
    size_t bytes, chunk_bytes;
    ob_direction direction;
    atomic_size_t next;
    atomic_bool failed;
    char message[256];
} job;

int ob_staging_threads(size_t bytes, int threads) {
    const size_t most = threads < MOST_THREADS ? (size_t)threads : MOST_THREADS;
    const size_t chunks = bytes / LEAST_CHUNK_BYTES;
    return chunks < 1 ? 1 : (int)(chunks < most ? chunks : most);
}

ob_status ob_staging_open(ob_staging *staging, const ob_offload *offload, int threads) {
    void *pinned = NULL;
    OB_TRY(offload->allocate_pinned((size_t)threads * CHUNK_BYTES, &pinned));
    *staging = (ob_staging){offload, threads, pinned};
    return OB_OK;
}

ob_status ob_staging_close(ob_staging *staging) {
    char *pinned = staging->pinned;
    staging->pinned = NULL;
    return pinned ? staging->offload->release_pinned(pinned) : OB_OK;
}

static ob_status move_chunk(const job *j, char *pinned, size_t at, size_t bytes) {
    const ob_offload *offload = j->staging->offload;
    if (j->direction == OB_TO_DEVICE) {
        memcpy(pinned, j->from + at, bytes);
        return offload->copy(j->to + at, pinned, bytes, OB_TO_DEVICE);
    }
    OB_TRY(offload->copy(pinned, j->from + at, bytes, OB_TO_HOST));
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
    char *pinned = j->staging->pinned + (size_t)thread * CHUNK_BYTES;
    for (size_t at; (at = atomic_fetch_add(&j->next, j->chunk_bytes)) < j->bytes;) {
        const size_t left = j->bytes - at;
        if (move_chunk(j, pinned, at, left < j->chunk_bytes ? left : j->chunk_bytes) != OB_OK) {
            if (!atomic_exchange(&j->failed, true))
                (void)snprintf(j->message, sizeof j->message, "%s", ob_message());
            break;
        }
    }
    ob_stream_fence();
}

ob_status ob_staged_copy(const ob_staging *staging, void *to, const void *from, size_t bytes,
                         ob_direction direction) {
    // Four chunks a thread, where there is enough, keep the link busy while the threads copy.
    const size_t quarter = bytes / (4 * (size_t)staging->threads) / 4096 * 4096;
    const size_t chunk_bytes = quarter < LEAST_CHUNK_BYTES ? LEAST_CHUNK_BYTES : quarter;
    job j = {
        .staging = staging,
        .to = to,
        .from = from,
        .bytes = bytes,
        .chunk_bytes = chunk_bytes < CHUNK_BYTES ? chunk_bytes : CHUNK_BYTES,
        .direction = direction,
    };
    ob_pool_run(move_chunks, &j);
    return atomic_load(&j.failed) ? ob_fail(OB_FAILED, "%s", j.message) : OB_OK;
}
