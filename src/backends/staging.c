#include "backends/staging.h"

#include <offbench/kernel.h>

#include <math.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

// Each copy keeps the link idle for some 10 µs, so smaller chunks lose more than more threads win.
enum { LEAST_CHUNK_BYTES = 256 << 10, CHUNK_BYTES = 8 << 20, CALL_BYTES = 64 << 10, MOST_THREADS = 16 };

// Copies that run at once share the link and end together, and then all their threads turn to memcpy together
// and leave it idle. So threads queue for the link, and only a few are on it.
enum { ON_LINK = 3 };

typedef struct job {
    const ob_staging *staging;
    char *to;
    const char *from;
    size_t bytes, chunk_bytes;
    ob_direction direction;
    atomic_size_t next;
    atomic_size_t tickets, served; // the queue for the link
    atomic_bool failed;
    char message[256];
} job;

// A copy's first and last chunk overlap with nothing, so there should be many; but each costs a call.
// The geometric mean of the whole and of what one thread copies during a call balances the two.
static size_t chunk_for(size_t bytes) {
    const size_t chunk = (size_t)sqrt((double)bytes * CALL_BYTES) / 4096 * 4096;
    return chunk < LEAST_CHUNK_BYTES ? LEAST_CHUNK_BYTES : chunk < CHUNK_BYTES ? chunk : CHUNK_BYTES;
}

ob_status ob_staging_open(ob_staging *staging, const ob_offload *offload, size_t bytes, int threads) {
    const size_t chunk_bytes = chunk_for(bytes), chunks = bytes / chunk_bytes;
    threads = (int)ob_clamp((int64_t)chunks, 1, ob_min(threads, MOST_THREADS));
    void *pinned = NULL;
    OB_TRY(offload->allocate_pinned((size_t)threads * chunk_bytes, &pinned));
    *staging = (ob_staging){offload, threads, chunk_bytes, pinned};
    return OB_OK;
}

ob_status ob_staging_close(ob_staging *staging) {
    char *pinned = staging->pinned;
    staging->pinned = NULL;
    return pinned ? staging->offload->release_pinned(pinned) : OB_OK;
}

static ob_status cross_link(job *j, void *to, const void *from, size_t bytes) {
    const size_t ticket = atomic_fetch_add(&j->tickets, 1);
    while (ticket >= atomic_load(&j->served) + ON_LINK)
        (void)sched_yield(); // cannot fail on Linux
    const ob_status status = j->staging->offload->copy(to, from, bytes, j->direction);
    atomic_fetch_add(&j->served, 1);
    return status;
}

static ob_status move_chunk(job *j, char *pinned, size_t at, size_t bytes) {
    // The link reads memory faster than it reads another core's cache.
    if (j->direction == OB_TO_DEVICE) {
        ob_stream_copy(pinned, j->from + at, bytes);
        ob_stream_fence();
        return cross_link(j, j->to + at, pinned, bytes);
    }
    OB_TRY(cross_link(j, pinned, j->from + at, bytes));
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
            if (!atomic_exchange(&j->failed, true))
                (void)snprintf(j->message, sizeof j->message, "%s", ob_message());
            break;
        }
    }
    ob_stream_fence();
}

ob_status ob_staged_copy(const ob_staging *staging, void *to, const void *from, size_t bytes,
                         ob_direction direction) {
    const size_t chunk_bytes = chunk_for(bytes);
    job j = {
        .staging = staging,
        .to = to,
        .from = from,
        .bytes = bytes,
        .chunk_bytes = chunk_bytes < staging->chunk_bytes ? chunk_bytes : staging->chunk_bytes,
        .direction = direction,
    };
    ob_pool_run(move_chunks, &j);
    return atomic_load(&j.failed) ? ob_fail(OB_FAILED, "%s", j.message) : OB_OK;
}
