// A call on a CPU backend.
#include "for_each/library.h"

#include <stdatomic.h>

typedef struct job {
    const ob_call *call;
    size_t piece;
    atomic_size_t next;
} job;

static void run_records(const ob_call *c, size_t begin, size_t end) {
    if (c->built)
        (void)c->built->on_cpu(c->array + begin * c->size, end - begin, c->size, c->arguments,
                               0); // can't fail
    else
        for (size_t i = begin; i < end; i++)
            c->procedure(c->array + i * c->size, c->arguments);
}

// Records may differ in cost, and the machine may be shared, so threads take pieces as they come free.
static void run_pieces(void *argument, int thread, int threads) {
    (void)thread, (void)threads;
    job *j = argument;
    const size_t count = j->call->count;
    for (size_t begin; (begin = atomic_fetch_add(&j->next, j->piece)) < count;)
        run_records(j->call, begin, count - begin < j->piece ? count : begin + j->piece);
}

ob_status ob_run_on_cpu(ob_backend_id id, const ob_call *call) {
    enum { PIECES_EACH = 16 };
    const ob_backend *backend = ob_backends[id].backend;
    job j = {call, call->count / (PIECES_EACH * (size_t)call->settings.threads) + 1};
    if (id == OB_SERIAL) {
        run_records(call, 0, call->count);
    } else if (id == OB_OMP) {
        backend->parallel_with(call->settings.threads, run_pieces, &j);
    } else {
        const ob_status status = backend->wake(call->settings.threads);
        if (status == OB_OK)
            backend->parallel(run_pieces, &j);
        OB_TRY(backend->rest());
        return status;
    }
    return OB_OK;
}
