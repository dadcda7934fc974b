// Rows of records go through the GPU in chunks, and a chunk gets all its steps while it is there. The
// including file says whether a row PACKS, and so has only its touched words.
#include "common.h"

static ob_rows rows_of(const ob_run *run) {
    const records r = records_of(run);
    const ob_rows rows = {run->host[RECORDS_ARRAY], (size_t)r.count, (size_t)r.pitch * sizeof(uint32_t),
                          (size_t)(PACKS ? r.fields : r.pitch) * sizeof(uint32_t)};
    return rows;
}

static ob_status prepare(ob_run *run) {
    const ob_rows rows = rows_of(run);
    return ob_prepare_streaming(run, &rows);
}

typedef struct stream {
    const ob_run *run;
    int64_t steps;
} stream;

// Several threads call this at once, so each launches through a run of its own.
static ob_status process_chunk(const void *argument, void *device, size_t count) {
    const stream *s = (const stream *)argument;
    const records r = records_of(s->run),
                  chunk = {(int64_t)count, PACKS ? r.fields : r.pitch, r.fields, r.work};
    ob_run own = {.device = s->run->device, .own_queue = true};
    return records_launch_steps(&own, (records_steps){chunk, (uint32_t *)device, s->steps});
}

static ob_status stream_steps(ob_run *run, int64_t steps) {
    const stream s = {run, steps};
    ob_rows rows = rows_of(run);
    rows.process = process_chunk;
    rows.argument = &s;
    run->launches += steps; // of one chunk; the others overlap with the copies
    if (PACKS)
        records_stepped_densely(run, steps);
    else
        run->passes += steps;
    return ob_stream_rows(run, &rows);
}
