// A function's shared objects as variants, in the worker. All have one entry point, so they share these
// callbacks.
#include "worker/functions.h"

#include "function/function.h"
#include "function/manifest.h"
#include "function/memory.h"
#include "host/machine.h"
#include "worker/streaming.h"
#include "worker/tuning.h"
#include "worker/worker.h"

#include <math.h>
#include <stdlib.h>

typedef struct state {
    ob_call call;
    ob_memory memory;
    ob_entry_point *entry;
    uint64_t result;  // of the last call
    ob_tuning tuning; // all plain, unless the case tunes it
    double entered_s; // when the current loop started, while that is tuned
} state;

static double time_when_idle_s(ob_call *call) {
    const ob_offload *offload = call->memory->offload;
    const ob_status status = offload ? offload->synchronise() : OB_OK;
    if (status != OB_OK)
        call->fail(call, status);
    return ob_now_s();
}

static int enter_loop(ob_call *call, int number) {
    state *s = call->run->state;
    if (s->tuning.timing)
        s->entered_s = time_when_idle_s(call);
    call->dynamic = s->tuning.chosen[number].dynamic;
    return ob_next_way(&s->tuning, number);
}

static void leave_loop(ob_call *call, int number, int way) {
    state *s = call->run->state;
    if (s->tuning.timing)
        ob_note_launch(&s->tuning, number, way, time_when_idle_s(call) - s->entered_s);
}

static bool has_stages(const ob_variant *variant) {
    return variant->accuracy != OB_LOSSY && strncmp(variant->strategy, "port", strlen("port")) != 0;
}

static ob_status prepare(ob_run *run) {
    ob_case *c = (ob_case *)run;
    ob_function *f = ((const ob_function_problem *)run->problem)->function;
    const ob_text part = ob_format("%s/%s", c->entry->name, c->variant->strategy);
    if (f->steps >= 0 && run->scenario == OB_EVERY_STEP)
        return ob_fail(OB_SKIPPED, "the function takes its steps in one call");
    state *s = run->state = ob_allocate(sizeof *s);
    *s = (state){.call.run = run, .memory.offload = c->offload};
    ob_serve_call(&s->call, &s->memory);
    s->call.enter_loop = enter_loop;
    s->call.leave_loop = leave_loop;
    s->tuning.function = f;
    s->tuning.build = ob_part_path(f, part.s);
    s->tuning.resident = ob_same(c->variant->strategy, "resident");
    c->tuning = s->tuning.resident || ob_same(c->variant->strategy, "tuned") ? &s->tuning : NULL;
    void *symbol = NULL;
    OB_TRY(ob_function_symbol(
        f, part.s, ob_same(c->variant->strategy, "port-original") ? "ob_original_entry" : "ob_entry",
        &symbol));
    memcpy(&s->entry, &symbol, sizeof symbol);
    if (!has_stages(c->variant))
        return OB_OK;
    ob_status (*prepare_stages)(ob_run *, void **) = NULL;
    OB_TRY(ob_function_symbol(f, part.s, "ob_prepare", &symbol));
    memcpy(&prepare_stages, &symbol, sizeof symbol);
    OB_TRY(prepare_stages(run, &s->call.scratch));
    s->call.fuses = !ob_same(c->variant->strategy, "plain");
    return ob_same(c->variant->strategy, "streamed") ? ob_prepare_chunks(run) : OB_OK;
}

static void release(ob_run *run) {
    state *s = run->state;
    if (s)
        (void)ob_free_memory(&s->memory); // a device that fails here fails the case's own buffers next
    free(s);
}

static ob_status call_function(ob_run *run, const ob_arguments *arguments, int64_t calls) {
    state *s = run->state;
    switch (setjmp(s->memory.escape)) {
    case 0: break;
    case OB_TOO_BIG: return OB_TOO_BIG;
    default: return OB_FAILED;
    }
    for (int64_t call = 0; call < calls; call++) {
        s->entry(arguments->pointers, &s->result, &s->call);
        ob_reclaim(&s->memory);
    }
    return OB_OK;
}

static ob_status call_whole(ob_run *run, int64_t steps) {
    const ob_case *c = (const ob_case *)run;
    const ob_function_problem *p = run->problem;
    const bool on_host = c->variant->copies_itself;
    const int buffer = p->function->result_buffer;
    const size_t bytes = p->function->description->result.bytes;
    state *s = run->state;
    ob_arguments arguments;
    s->call.resident = s->tuning.resident && !s->tuning.timing;
    s->call.ways = 0;
    for (int loop = 0; loop < OB_RESIDENT_LOOPS; loop++)
        s->call.ways |= (uint64_t)s->tuning.chosen[loop].way << 4 * loop;
    OB_TRY(call_function(run, &arguments,
                         ob_bind_arguments(p, on_host ? run->host : run->buffers, steps, &arguments)));
    if (buffer < 0 || run->steps_done + steps != p->steps)
        return OB_OK;
    if (on_host || !c->offload)
        memcpy((on_host ? run->host : run->buffers)[buffer], &s->result, bytes);
    return OB_OK;
}

// The value returned is on the host already, but is checked as one more of the GPU's buffers.
static ob_status store_result(ob_run *run) {
    const ob_case *c = (const ob_case *)run;
    const ob_function *f = ((const ob_function_problem *)run->problem)->function;
    return c->offload->copy(run->buffers[f->result_buffer], &((const state *)run->state)->result,
                            f->description->result.bytes, OB_TO_DEVICE);
}

static ob_status step(ob_run *run, int64_t steps) {
    const ob_case *c = (const ob_case *)run;
    const ob_function_problem *p = run->problem;
    OB_TRY(c->variant->uses_pool ? ob_stream_chunks(run, steps, call_function) : call_whole(run, steps));
    const double share = (double)steps / (double)p->steps;
    run->flops += share * p->flops;
    run->bytes += share * (((const state *)run->state)->call.fuses ? p->fused_bytes : p->moved_bytes);
    if (!has_stages(c->variant) && c->backend->threaded)
        run->launches += (int64_t)(share * (double)p->launches);
    return OB_OK;
}

static void add_variant(const ob_function *f, const char *name) {
    static const struct {
        const char *name, *summary;
        bool translated;
    } kinds[] = {
        {"serial/plain", "the file, untouched, without OpenMP"},
        {"omp/plain", "the file, untouched, with -O3 -fopenmp for this CPU"},
        {"pthreads/plain", "each parallel loop with a share for each thread", true},
        {"omp-target/plain", "each parallel loop as a target region, a thread an iteration", true},
        {"cuda/plain", "each parallel loop as a kernel, a thread an iteration", true},
        {"tuned", "each parallel loop in the way that is fastest at this size", true},
        {"resident", "as `tuned`, with one launch for a serial loop round parallel ones", true},
        {"streamed", "on chunks of its arrays, with the copies in and out and the work overlapped", true},
        {"port", "the port that is being written, on its own path at every size", true},
        {"port-original", "the same, on its path to the original"},
        {"ported", "a port that offbench wrote, on data that is on the GPU", true},
        {"", "your own version"},
    };
    const char *strategy = strchr(name, '/') + 1;
    size_t kind = 0;
    while (*kinds[kind].name && !ob_same(kinds[kind].name, name) && !ob_same(kinds[kind].name, strategy))
        kind++;
    const bool streams = ob_same(strategy, "streamed");
    const bool takes_host_arrays = ob_same(name, "omp-target/yours") ||
                                   ((ob_same(strategy, "port") || ob_same(strategy, "port-original")) &&
                                    strncmp(name, "omp/", strlen("omp/")) != 0);
    ob_variant *variants = ob_allocate(2 * sizeof *variants);
    variants[0] = (ob_variant){strategy,
                               kinds[kind].summary,
                               step,
                               prepare,
                               release,
                               .accuracy = kinds[kind].translated ? OB_REORDERED : OB_LOSSY,
                               .copies_itself = takes_host_arrays || streams,
                               .uses_pool = streams,
                               .solves = ob_same(name, "omp/plain")};
    const char *backend = ob_intern(ob_format("%.*s", (int)(strategy - 1 - name), name).s);
    if (ob_backend_named(backend)->for_gpu && !variants->copies_itself && f->result_buffer >= 0)
        variants->leave = store_result;
    variants[1] = (ob_variant){0};
    ob_add_variant_file((ob_variant_file){f->workload.name, backend, variants});
}

void ob_add_function_variants(void) {
    static const char *const order[] = {"serial/", "pthreads/", "omp/", "omp-target/", "cuda/"};
    static size_t added;
    for (ob_function **all = ob_known_functions(); added < arrlenu(all); added++)
        for (size_t i = 0; i < sizeof order / sizeof *order; i++)
            OB_EACH(part, all[added]->parts) {
                if (strncmp(part->name, order[i], strlen(order[i])) == 0)
                    add_variant(all[added], part->name);
            }
}

ob_status ob_inherit_functions(void) {
    for (const char *at = getenv(OB_MANIFESTS_VARIABLE), *end; at && (end = strstr(at, "\n\n"));
         at = end + 2) {
        char *manifest = strndup(at, (size_t)(end - at) + 1);
        ob_function *function = NULL;
        const ob_status status =
            manifest ? ob_add_function(manifest, &function) : ob_fail(OB_FAILED, "out of memory");
        free(manifest);
        OB_TRY(status);
    }
    return OB_OK;
}
