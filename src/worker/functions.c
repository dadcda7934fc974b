// A function's shared objects as variants, in the worker. All have one entry point, so they share these
// callbacks.
#include "worker/functions.h"

#include "function/function.h"
#include "function/manifest.h"
#include "function/memory.h"
#include "host/machine.h"
#include "worker/tuning.h"
#include "worker/worker.h"

#include <math.h>
#include <stdlib.h>

typedef struct state {
    ob_call call;
    ob_memory memory;
    ob_entry_point *entry;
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
    return s->tuning.chosen[number].way;
}

// A way that couldn't run at this size is never chosen.
static void leave_loop(ob_call *call, int number, int way) {
    state *s = call->run->state;
    if (s->tuning.timing)
        s->tuning.spent_s[number] +=
            way == s->tuning.chosen[number].way ? time_when_idle_s(call) - s->entered_s : INFINITY;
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
    s->tuning.description = f->description;
    s->tuning.resident = ob_same(c->variant->strategy, "resident");
    c->tuning = s->tuning.resident || ob_same(c->variant->strategy, "tuned") ? &s->tuning : NULL;
    void *symbol = NULL;
    OB_TRY(ob_function_symbol(f, part.s, "ob_entry", &symbol));
    memcpy(&s->entry, &symbol, sizeof symbol);
    if (c->variant->accuracy == OB_LOSSY) // the user's own code, which has no stages
        return OB_OK;
    ob_status (*prepare_stages)(ob_run *, void **) = NULL;
    OB_TRY(ob_function_symbol(f, part.s, "ob_prepare", &symbol));
    memcpy(&prepare_stages, &symbol, sizeof symbol);
    return prepare_stages(run, &s->call.scratch);
}

static void release(ob_run *run) {
    state *s = run->state;
    if (s)
        (void)ob_free_memory(&s->memory); // a device that fails here fails the case's own buffers next
    free(s);
}

static void call_function(ob_run *run, int64_t steps) {
    const ob_function_problem *p = run->problem;
    const bool on_host = ((const ob_case *)run)->variant->copies_itself;
    const int buffer = p->function->result_buffer;
    state *s = run->state;
    ob_arguments arguments;
    uint64_t result = 0;
    s->call.resident = s->tuning.resident && !s->tuning.timing;
    s->call.ways = 0;
    for (int loop = 0; loop < OB_RESIDENT_LOOPS; loop++)
        s->call.ways |= (uint64_t)s->tuning.chosen[loop].way << 4 * loop;
    for (int64_t calls = ob_bind_arguments(p, on_host ? run->host : run->buffers, steps, &arguments);
         calls > 0; calls--) {
        s->entry(arguments.pointers, &result, &s->call);
        ob_reclaim(&s->memory);
    }
    if (buffer >= 0 && on_host)
        memcpy(run->host[buffer], &result, p->function->description->result.bytes);
    else if (buffer >= 0 && run->steps_done + steps == p->steps)
        s->call.write(&s->call, run->buffers[buffer], &result, p->function->description->result.bytes);
    const double share = (double)steps / (double)p->steps;
    run->flops += share * p->flops;
    run->bytes += share * p->moved_bytes;
    if (((const ob_case *)run)->variant->accuracy == OB_LOSSY && ((const ob_case *)run)->backend->threaded)
        run->launches += (int64_t)(share * (double)p->launches);
}

static ob_status step(ob_run *run, int64_t steps) {
    switch (setjmp(((state *)run->state)->memory.escape)) {
    case 0: call_function(run, steps); return OB_OK;
    case OB_TOO_BIG: return OB_TOO_BIG;
    default: return OB_FAILED;
    }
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
        {"", "your own version"},
    };
    const char *strategy = strchr(name, '/') + 1;
    size_t kind = 0;
    while (*kinds[kind].name && !ob_same(kinds[kind].name, name) && !ob_same(kinds[kind].name, strategy))
        kind++;
    ob_variant *variants = ob_allocate(2 * sizeof *variants);
    variants[0] = (ob_variant){strategy,
                               kinds[kind].summary,
                               step,
                               prepare,
                               release,
                               .accuracy = kinds[kind].translated ? OB_REORDERED : OB_LOSSY,
                               .copies_itself = ob_same(name, "omp-target/yours"),
                               .solves = ob_same(name, "omp/plain")};
    variants[1] = (ob_variant){0};
    ob_add_variant_file((ob_variant_file){
        f->workload.name, ob_intern(ob_format("%.*s", (int)(strategy - 1 - name), name).s), variants});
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
