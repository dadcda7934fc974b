#include "backends/pipeline.h"

#include "backends/link.h"
#include "backends/staging.h"

#include <offbench/kernel.h>

#include <string.h>

enum { MOST_LANES = 16, ALIGNMENT = 256, AHEAD = 32 };

typedef struct job {
    const ob_pipeline *pipeline;
    const ob_rows *rows;
    size_t chunk_rows;
    atomic_size_t next;
    ob_link_queue in, out;
    ob_failure failure;
} job;

static size_t aligned(size_t bytes) {
    return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

ob_status ob_pipeline_plan(ob_pipeline *p, const ob_offload *offload, size_t rows, size_t row_bytes,
                           int threads, size_t most_bytes) {
    if (aligned(row_bytes) > most_bytes)
        return ob_fail(OB_TOO_BIG, "one record needs %zu bytes of GPU memory, and %zu may be used",
                       aligned(row_bytes), most_bytes);
    size_t lane_bytes = aligned(ob_staging_chunk_bytes(rows * row_bytes));
    const size_t share = most_bytes / (size_t)ob_min(threads, MOST_LANES) / ALIGNMENT * ALIGNMENT;
    lane_bytes = lane_bytes < share ? lane_bytes : share;
    lane_bytes = lane_bytes > row_bytes ? lane_bytes : aligned(row_bytes);
    const int64_t chunks = ob_pieces((int64_t)rows, (int64_t)(lane_bytes / row_bytes));
    const size_t affordable = most_bytes / lane_bytes;
    const int64_t lanes =
        ob_min(ob_clamp(chunks, 1, threads), affordable < MOST_LANES ? (int64_t)affordable : MOST_LANES);
    *p = (ob_pipeline){.offload = offload, .lanes = (int)lanes, .lane_bytes = lane_bytes};
    return OB_OK;
}

// One word a row is common, and far quicker without a call to memcpy.
static void copy_rows(char *to, size_t to_pitch, const char *from, size_t from_pitch, size_t count,
                      size_t bytes) {
    if (to_pitch == from_pitch) {
        ob_stream_copy(to, from, count * bytes);
        ob_stream_fence();
    } else if (bytes == 4) {
        for (size_t row = 0; row < count; row++) {
            if (row + AHEAD < count) {
                __builtin_prefetch(from + (row + AHEAD) * from_pitch, 0, 2);
                __builtin_prefetch(to + (row + AHEAD) * to_pitch, 1, 2);
            }
            memcpy(to + row * to_pitch, from + row * from_pitch, 4);
        }
    } else {
        for (size_t row = 0; row < count; row++)
            memcpy(to + row * to_pitch, from + row * from_pitch, bytes);
    }
}

static ob_status pass_chunk(job *j, size_t lane, size_t first, size_t count) {
    const ob_pipeline *p = j->pipeline;
    const ob_rows *rows = j->rows;
    char *home = (char *)rows->host + first * rows->pitch, *device = p->device + lane * p->lane_bytes;
    char *near = p->staging ? p->staging + lane * p->lane_bytes : home;
    if (p->staging)
        copy_rows(near, rows->bytes, home, rows->pitch, count, rows->bytes);
    OB_TRY(ob_queued_copy(&j->in, p->offload, device, near, count * rows->bytes, OB_TO_DEVICE));
    OB_TRY(rows->process(rows->argument, device, count));
    OB_TRY(p->offload->finish_own());
    OB_TRY(ob_queued_copy(&j->out, p->offload, near, device, count * rows->bytes, OB_TO_HOST));
    if (p->staging)
        copy_rows(home, rows->pitch, near, rows->bytes, count, rows->bytes);
    return OB_OK;
}

static void run_lane(void *argument, int thread, int threads) {
    (void)threads;
    job *j = argument;
    while (thread < j->pipeline->lanes && !atomic_load(&j->failure.failed)) {
        const size_t first = atomic_fetch_add(&j->next, j->chunk_rows);
        if (first >= j->rows->count)
            return;
        const size_t left = j->rows->count - first;
        if (pass_chunk(j, (size_t)thread, first, left < j->chunk_rows ? left : j->chunk_rows) != OB_OK)
            ob_failure_keep(&j->failure);
    }
}

ob_status ob_pipeline_run(const ob_pipeline *pipeline, const ob_rows *rows) {
    job j = {.pipeline = pipeline, .rows = rows, .chunk_rows = pipeline->lane_bytes / rows->bytes};
    ob_pool_run(run_lane, &j);
    return ob_failure_status(&j.failure);
}
