// `streamed`: a function that src/translate/ways/streaming.c has found to allow it is called on chunks of its
// arrays, as they pass through the GPU.
#include "worker/streaming.h"

#include "formats/dtype.h"
#include "worker/case.h"

#include <pthread.h>

// The lanes of the pipeline take turns at the function, which has one ob_call.
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

typedef struct stream {
    ob_run *run;
    int64_t steps;
    ob_chunk_call *call;
} stream;

static int size_argument(const ob_function *f) {
    int i = 0;
    while (!ob_same(f->integers[i], f->description->streamed_size))
        i++;
    return i;
}

// A list through `next`, in the order of the buffers.
static ob_status list_rows(const ob_run *run, ob_rows rows[OB_FUNCTION_ARRAYS]) {
    const ob_function_problem *p = run->problem;
    const ob_function *f = p->function;
    const size_t count = (size_t)p->values[size_argument(f)].count;
    for (int i = 0; i < f->description->argument_count; i++) {
        const int buffer = f->buffers[i];
        if (buffer < 0)
            continue;
        if (p->shapes[i].shape[0] != count || !p->bytes[i])
            return ob_fail(OB_SKIPPED, "%s doesn't have a row for each iteration",
                           f->description->arguments[i].name);
        const ob_buffer *b = &((const ob_case *)run)->problem->plan.buffers[buffer];
        rows[buffer] = (ob_rows){run->host[buffer],
                                 count,
                                 p->bytes[i] / count,
                                 p->bytes[i] / count,
                                 .only_out = b->room_bytes == b->bytes,
                                 .only_in = b->role == OB_INPUT};
        if (buffer > 0)
            rows[buffer - 1].next = &rows[buffer];
    }
    return OB_OK;
}

ob_status ob_prepare_chunks(ob_run *run) {
    ob_rows rows[OB_FUNCTION_ARRAYS];
    if (run->scenario == OB_EVERY_STEP)
        return ob_fail(OB_SKIPPED, "it would copy every array in each step");
    OB_TRY(list_rows(run, rows));
    run->own_queue = true;
    return ob_prepare_streaming(run, rows);
}

static ob_status process(const void *argument, void *device, size_t count) {
    const stream *s = argument;
    const ob_case *c = (const ob_case *)s->run;
    const ob_function_problem *p = s->run->problem;
    const int size = size_argument(p->function);
    void *buffers[OB_MAX_BUFFERS];
    for (int i = 0; i < c->problem->buffers; i++) {
        buffers[i] = device;
        device = (char *)device +
                 ob_chunk_bytes(count * (c->problem->plan.buffers[i].bytes / (size_t)p->values[size].count));
    }
    ob_arguments arguments;
    const int64_t calls = ob_bind_arguments(p, buffers, s->steps, &arguments);
    (void)ob_dtype_store(ob_argument_type(&p->function->description->arguments[size]), (long double)count,
                         &arguments.scalars[size]); // which is less than the whole
    if (pthread_mutex_lock(&turn) != 0)
        return ob_fail(OB_FAILED, "can't lock a mutex");
    const ob_status status = s->call(s->run, &arguments, calls);
    return pthread_mutex_unlock(&turn) == 0 ? status : ob_fail(OB_FAILED, "can't unlock a mutex");
}

ob_status ob_stream_chunks(ob_run *run, int64_t steps, ob_chunk_call *call) {
    ob_rows rows[OB_FUNCTION_ARRAYS];
    const stream s = {run, steps, call};
    const int64_t launches = run->launches;
    OB_TRY(list_rows(run, rows));
    rows->process = process;
    rows->argument = &s;
    OB_TRY(ob_stream_rows(run, rows));
    run->launches = launches + steps; // of one chunk; the others overlap with the copies
    return OB_OK;
}
