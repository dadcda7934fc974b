// What one GPU thread does in a step, and how `streamed` and `packed` describe their rows.
#ifndef RECORDS_THREADS_H
#define RECORDS_THREADS_H

#include "common.h"

enum { RECORDS_TEAM = 256 };

#ifdef __CUDACC__
typedef uint4 records_quad;
#else
typedef uint32_t records_quad __attribute__((ext_vector_type(4)));
#endif

// Where all words change, a thread takes four with one 16-byte access, and the last takes the rest.
OB_INLINE void records_change_quad(uint32_t *words, int64_t count, int64_t work, int64_t i) {
    if (4 * i + 4 > count) {
        for (int64_t at = 4 * i; at < count; at++)
            records_change(words + at, 1, work);
        return;
    }
    records_quad quad = ((const records_quad *)words)[i];
    uint32_t own[4] = {quad.x, quad.y, quad.z, quad.w};
    records_change(own, 4, work);
    quad.x = own[0], quad.y = own[1], quad.z = own[2], quad.w = own[3];
    ((records_quad *)words)[i] = quad;
}

// Otherwise a thread takes one touched word, so that neighbours in a warp are neighbours in a record.
OB_INLINE void records_change_word(uint32_t *words, int64_t pitch, int64_t fields, int64_t work, int64_t i) {
    uint32_t *place = words + i / fields * pitch + i % fields, word = *place;
    records_change(&word, 1, work);
    *place = word;
}

// The argument of a chunk's `process`.
typedef struct records_stream {
    records r; // as a chunk lies on the device, but for the count
    int64_t steps;
    int device;
} records_stream;

static inline ob_rows records_rows(const ob_run *run, bool packs) {
    const records *r = (const records *)run->problem;
    const ob_rows rows = {run->host[RECORDS_ARRAY], (size_t)r->count, (size_t)r->pitch * sizeof(uint32_t),
                          (size_t)(packs ? r->fields : r->pitch) * sizeof(uint32_t)};
    return rows;
}

static inline ob_status records_prepare_streamed(ob_run *run) {
    const ob_rows rows = records_rows(run, false);
    return ob_prepare_streaming(run, &rows);
}

static inline ob_status records_prepare_packed(ob_run *run) {
    const ob_rows rows = records_rows(run, true);
    return ob_prepare_streaming(run, &rows);
}

// A chunk gets all its steps, each a pass of its own, while it is on the device.
static inline ob_status records_stream_steps(ob_run *run, int64_t steps, bool packs,
                                             ob_status (*process)(const void *, void *, size_t)) {
    records_stream stream = {*(const records *)run->problem, steps, run->device};
    if (packs)
        stream.r.pitch = stream.r.fields;
    ob_rows rows = records_rows(run, packs);
    rows.process = process;
    rows.argument = &stream;
    OB_TRY(ob_stream_rows(run, &rows));
    return packs ? records_passed_soa(run, steps) : records_passed(run, steps);
}

#endif
