#include "backends/pipeline.h"

#include "backends/link.h"
#include "backends/staging.h"

#include <offbench/kernel.h>

#include <string.h>

enum { MOST_LANES = 16, ALIGNMENT = 256, AHEAD = 32 };

typedef struct job {
    const ob_pipeline *pipeline;
    const ob_rows *rows;
    atomic_size_t next;
    ob_link_queue in, out;
    ob_failure failure;
} job;

ob_status ob_pipeline_plan(ob_pipeline *p, const ob_offload *offload, const ob_rows *all, int threads,
                           size_t most_bytes) {
    size_t row_bytes = all->bytes, padding = 0;
    for (const ob_rows *further = all->next; further; further = further->next)
        row_bytes += further->bytes, padding += ALIGNMENT;
    const size_t rows = all->count;
    if (ob_chunk_bytes(row_bytes) > most_bytes)
        return ob_fail(OB_TOO_BIG, "one record needs %zu bytes of GPU memory, and %zu may be used",
                       ob_chunk_bytes(row_bytes), most_bytes);
    size_t lane_bytes = ob_chunk_bytes(ob_staging_chunk_bytes(rows * row_bytes));
    const size_t share = most_bytes / (size_t)ob_min(threads, MOST_LANES) / ALIGNMENT * ALIGNMENT;
    lane_bytes = lane_bytes < share ? lane_bytes : share;
    lane_bytes = lane_bytes > row_bytes ? lane_bytes : ob_chunk_bytes(row_bytes);
    const int64_t chunks = ob_pieces((int64_t)rows, (int64_t)(lane_bytes / row_bytes));
    const size_t affordable = most_bytes / lane_bytes;
    const int64_t lanes =
        ob_min(ob_clamp(chunks, 1, threads), affordable < MOST_LANES ? (int64_t)affordable : MOST_LANES);
    *p = (ob_pipeline){.offload = offload,
                       .lanes = (int)lanes,
                       .lane_bytes = lane_bytes + padding,
                       .chunk_rows = lane_bytes / row_bytes};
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

// One array's rows, at `offset` within the lanes' memory.
static ob_status cross_link(job *j, const ob_rows *rows, size_t offset, ob_range chunk,
                            ob_direction direction) {
    const ob_pipeline *p = j->pipeline;
    const size_t count = chunk.end - chunk.begin;
    char *home = (char *)rows->host + chunk.begin * rows->pitch, *device = p->device + offset;
    char *near = p->staging ? p->staging + offset : home;
    if (direction == OB_TO_DEVICE) {
        if (p->staging)
            copy_rows(near, rows->bytes, home, rows->pitch, count, rows->bytes);
        return ob_queued_copy(&j->in, p->offload, device, near, count * rows->bytes, direction);
    }
    OB_TRY(ob_queued_copy(&j->out, p->offload, near, device, count * rows->bytes, direction));
    if (p->staging)
        copy_rows(home, rows->pitch, near, rows->bytes, count, rows->bytes);
    return OB_OK;
}

static ob_status move_chunk(job *j, size_t offset, ob_range chunk, ob_direction direction) {
    for (const ob_rows *rows = j->rows; rows; rows = rows->next) {
        if (!(direction == OB_TO_DEVICE ? rows->only_out : rows->only_in))
            OB_TRY(cross_link(j, rows, offset, chunk, direction));
        offset += ob_chunk_bytes((chunk.end - chunk.begin) * rows->bytes);
    }
    return OB_OK;
}

static ob_status pass_chunk(job *j, size_t lane, size_t first, size_t count) {
    const ob_pipeline *p = j->pipeline;
    const ob_range chunk = {first, first + count};
    OB_TRY(move_chunk(j, lane * p->lane_bytes, chunk, OB_TO_DEVICE));
    OB_TRY(j->rows->process(j->rows->argument, p->device + lane * p->lane_bytes, count));
    OB_TRY(p->offload->finish_own());
    return move_chunk(j, lane * p->lane_bytes, chunk, OB_TO_HOST);
}

static void run_lane(void *argument, int thread, int threads) {
    (void)threads;
    job *j = argument;
    while (thread < j->pipeline->lanes && !atomic_load(&j->failure.failed)) {
        const size_t first = atomic_fetch_add(&j->next, j->pipeline->chunk_rows);
        if (first >= j->rows->count)
            return;
        const size_t left = j->rows->count - first;
        if (pass_chunk(j, (size_t)thread, first,
                       left < j->pipeline->chunk_rows ? left : j->pipeline->chunk_rows) != OB_OK)
            ob_failure_keep(&j->failure);
    }
}

ob_status ob_pipeline_run(const ob_pipeline *pipeline, const ob_rows *rows) {
    job j = {.pipeline = pipeline, .rows = rows};
    ob_pool_run(run_lane, &j);
    return ob_failure_status(&j.failure);
}
