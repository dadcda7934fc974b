// A call on a CPU backend.
#include "for_each/library.h"

// A procedure that wasn't built as a stage is called through its pointer.
#define OB_STAGE by_pointer
#define OB_STAGE_STRUCT ob_call
#define OB_STAGE_DATA(VALUE, POINTER)
#define OB_STAGE_MAPPINGS OB_DYNAMIC
#include <offbench/stage.h>

OB_INLINE void by_pointer_body(const ob_call *c, by_pointer_totals *t, int64_t i, int64_t y, int64_t z) {
    (void)t, (void)y, (void)z;
    c->procedure(c->array + (size_t)i * c->size, c->arguments);
}

static ob_status run_records(ob_run *run, const ob_call *c) {
    return c->built ? c->built->on_cpu(run, c->array, c->count, c->size, c->arguments)
                    : by_pointer_run(run, NULL, OB_DYNAMIC, (ob_extent){(int64_t)c->count, 1, 1}, c, NULL);
}

ob_status ob_run_on_cpu(ob_backend_id id, const ob_call *call) {
    const ob_backend *backend = id == OB_SERIAL ? NULL : ob_backends[id].backend;
    ob_run run = {.backend = backend, .threads = backend ? call->settings.threads : 1};
    if (!backend || id == OB_OMP)
        return run_records(&run, call);
    ob_status status = backend->wake(run.threads);
    if (status == OB_OK)
        status = run_records(&run, call);
    OB_TRY(backend->rest());
    return status;
}
