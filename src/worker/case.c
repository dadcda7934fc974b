// A case's memory: allocating it, resetting it before each run, and freeing it.
#include "worker/case.h"

#include "host/machine.h"
#include "host/pool.h"

// Below this, waking the pool to reset a GPU case's host buffers takes longer than it saves.
enum { POOL_WORTH_BYTES = 8 << 20 };

// Likewise for staging a copy outside the clock.
enum { STAGING_WORTH_BYTES = 32 << 20 };

static ob_status add_block(ob_case *c, const char *name, ob_memory_kind kind, size_t bytes, void **data) {
    if (c->block_count == OB_MAX_BLOCKS)
        return ob_fail(OB_FAILED, "a case may have %d allocations at most", OB_MAX_BLOCKS);
    ob_block *block = &c->blocks[c->block_count];
    *block = (ob_block){.name = name,
                        .kind = kind,
                        .offload = c->offload,
                        .bytes = bytes,
                        .threads = c->offload ? c->pool_threads : c->run.threads};
    const double start_s = ob_now_s();
    const ob_status status = ob_block_open(block, c->block_count++ % OB_STAGGERS);
    c->opening_s += ob_now_s() - start_s;
    *(kind == OB_PINNED ? &c->pin_s : &c->allocate_s) += block->cost_s;
    *data = block->data;
    return status;
}

static void write_host(const ob_case *c, void *to, const void *from, size_t bytes) {
    ob_transfer_job job = {.to = to, .from = from, .byte = OB_POISON, .bytes = bytes};
    c->backend->parallel(ob_copy_share, &job);
}

ob_status ob_require_room(const ob_run *run, size_t bytes) {
    return ob_backend_require(((const ob_case *)run)->entry, bytes, "this case");
}

ob_status ob_scratch(ob_run *run, size_t bytes, void **memory) {
    ob_case *c = (ob_case *)run;
    const char *name = "variant's scratch memory";
    OB_TRY(ob_backend_require(c->entry, bytes, name));
    OB_TRY(add_block(c, name, c->offload ? OB_DEVICE : OB_PAGEABLE, bytes, memory));
    c->device_bytes += bytes;
    if (c->offload)
        return c->offload->fill(*memory, OB_POISON, bytes);
    write_host(c, *memory, NULL, bytes);
    return OB_OK;
}

ob_status ob_host_scratch(ob_run *run, size_t bytes, void **memory) {
    ob_case *c = (ob_case *)run;
    OB_TRY(add_block(c, "variant's host memory", c->host_memory, bytes, memory));
    write_host(c, *memory, NULL, bytes);
    return OB_OK;
}

// The user's data isn't pinned by this, so its cost is no part of that.
ob_status ob_open_mailbox(ob_run *run) {
    ob_case *c = (ob_case *)run;
    const double pin_s = c->pin_s;
    const ob_status status =
        run->mailbox ? OB_OK : add_block(c, "mailbox", OB_PINNED, OB_MAILBOX_BYTES, &run->mailbox);
    c->pin_s = pin_s;
    return status;
}

ob_status ob_prepare_streaming(ob_run *run, const ob_rows *rows) {
    ob_case *c = (ob_case *)run;
    OB_TRY(ob_pipeline_plan(&c->pipeline, c->offload, rows, run->threads, SIZE_MAX));
    const size_t bytes = (size_t)c->pipeline.lanes * c->pipeline.lane_bytes;
    void *device = NULL, *staging = NULL;
    OB_TRY(ob_scratch(run, bytes, &device));
    bool packs = false;
    for (; rows; rows = rows->next)
        packs |= rows->pitch != rows->bytes;
    if (c->staged || packs)
        OB_TRY(add_block(c, "staging memory", c->staged ? OB_PINNED : c->host_memory, bytes, &staging));
    c->pipeline.device = device;
    c->pipeline.staging = staging;
    return OB_OK;
}

ob_status ob_stream_rows(ob_run *run, const ob_rows *rows) {
    for (const ob_rows *each = rows; each; each = each->next) {
        run->bytes_in += each->only_out ? 0 : (double)(each->count * each->bytes);
        run->bytes_out += each->only_in ? 0 : (double)(each->count * each->bytes);
    }
    return ob_pipeline_run(&((ob_case *)run)->pipeline, rows);
}

static ob_status open_staging(ob_case *c, ob_staging *staging, size_t bytes, int threads) {
    *staging = ob_staging_plan(c->offload, bytes, threads);
    return add_block(c, "staging memory", OB_PINNED, (size_t)staging->threads * staging->chunk_bytes,
                     (void **)&staging->pinned);
}

// It has one size, so that each case finds the last one's memory. Its cost is no part of the variant's
// set-up.
static ob_status open_untimed_staging(ob_case *c) {
    const double pin_s = c->pin_s;
    const ob_status status = ob_problem_bytes(c->problem, OB_HOSTED) < STAGING_WORTH_BYTES
                                 ? OB_OK
                                 : open_staging(c, &c->untimed_staging, STAGING_WORTH_BYTES, c->pool_threads);
    c->pin_s = pin_s;
    return status;
}

ob_status ob_case_copy_untimed(const ob_case *c, void *to, const void *from, size_t bytes,
                               ob_direction direction) {
    if (bytes < STAGING_WORTH_BYTES || c->untimed_staging.threads < 2)
        return c->offload->copy(to, from, bytes, direction);
    OB_TRY(c->offload->synchronise());
    OB_TRY(c->backend->wake(c->pool_threads));
    OB_TRY(ob_staged_copy(&c->untimed_staging, to, from, bytes, direction));
    return ob_case_wake(c);
}

static ob_status allocate_buffers(ob_case *c) {
    const ob_problem *p = c->problem;
    c->device_bytes = c->variant->copies_itself ? 0 : ob_problem_bytes(p, OB_ANY_ROLE);
    OB_TRY(ob_backend_require(c->entry, c->device_bytes, "this case"));
    if (c->offload)
        OB_TRY(ob_host_require(ob_problem_bytes(p, OB_HOSTED), "this case"));
    for (int i = 0; i < p->buffers; i++) {
        const ob_buffer *b = &p->plan.buffers[i];
        if (!c->variant->copies_itself)
            OB_TRY(add_block(c, b->name, c->offload ? OB_DEVICE : OB_PAGEABLE, b->bytes, &c->run.buffers[i]));
        if (c->offload && b->role != OB_SPARE)
            OB_TRY(add_block(c, b->name, c->host_memory, b->bytes, &c->run.host[i]));
    }
    if (!ob_case_mirrors(c))
        return OB_OK;
    OB_TRY(open_untimed_staging(c));
    return c->staged ? open_staging(c, &c->staging, ob_problem_bytes(p, OB_HOSTED), c->run.threads) : OB_OK;
}

// Last of all, so that it takes no room from the variant. Without it, each reset crosses the link.
static ob_status keep_pristine(ob_case *c) {
    for (int i = 0; i < c->problem->buffers; i++) {
        const ob_buffer *b = &c->problem->plan.buffers[i];
        if (b->role != OB_STATE || ob_backend_require(c->entry, ob_size_mul(b->bytes, 2), b->name) != OB_OK)
            continue;
        const double allocate_s = c->allocate_s;
        OB_TRY(add_block(c, b->name, OB_DEVICE, b->bytes, &c->pristine[i]));
        c->allocate_s = allocate_s;
        OB_TRY(ob_case_copy_untimed(c, c->pristine[i], c->problem->input[i], b->bytes, OB_TO_DEVICE));
    }
    return OB_OK;
}

ob_status ob_case_wake(const ob_case *c) {
    const bool alone = c->offload && c->staging.threads < 2 && !c->variant->uses_pool;
    return c->backend->wake(alone ? 1 : c->run.threads);
}

static ob_status prepare(ob_case *c) {
    const double start_s = ob_now_s(), opening_s = c->opening_s;
    c->prepared = true;
    if (c->variant->prepare)
        OB_TRY(c->variant->prepare(&c->run));
    if (c->offload)
        OB_TRY(c->offload->synchronise());
    c->prepare_s = ob_now_s() - start_s - (c->opening_s - opening_s);
    return c->offload && c->run.scenario == OB_RESIDENT ? keep_pristine(c) : OB_OK;
}

ob_status ob_case_open(ob_case *c) {
    c->backend = c->entry->backend;
    c->offload = c->backend->offload;
    c->run.backend = c->backend;
    c->run.problem = c->problem->state;
    c->run.device = c->entry->device.number;
    c->run.multiprocessors = ob_backend_multiprocessors(c->entry);
    if (c->variant->copies_itself && c->run.scenario == OB_RESIDENT)
        return ob_fail(OB_SKIPPED, "it makes its own copies, so its data is never resident");
    OB_TRY(allocate_buffers(c));
    ob_status status = ob_case_wake(c);
    if (status == OB_OK)
        status = prepare(c);
    OB_TRY(c->backend->rest());
    return status;
}

static bool needs_writing(const ob_case *c, const ob_buffer *b) {
    return b->role != OB_INPUT || !c->has_inputs;
}

static void reset_host(const ob_case *c, void *const *buffers) {
    for (int i = 0; i < c->problem->buffers; i++) {
        const ob_buffer *b = &c->problem->plan.buffers[i];
        if (buffers[i] && needs_writing(c, b))
            write_host(c, buffers[i], c->problem->input[i], b->bytes);
    }
    if (c->problem->workload->relocate)
        c->problem->workload->relocate(c->problem->state, buffers, c->backend->parallel);
}

static ob_status reset_device(const ob_case *c) {
    for (int i = 0; i < c->problem->buffers; i++) {
        const ob_buffer *b = &c->problem->plan.buffers[i];
        if (c->run.scenario != OB_RESIDENT || !ob_has_role(b, OB_FILLED))
            OB_TRY(c->offload->fill(c->run.buffers[i], OB_POISON, b->bytes));
        else if (c->pristine[i])
            OB_TRY(c->offload->copy(c->run.buffers[i], c->pristine[i], b->bytes, OB_WITHIN_DEVICE));
        else if (needs_writing(c, b))
            OB_TRY(ob_case_copy_untimed(c, c->run.buffers[i], c->problem->input[i], b->bytes, OB_TO_DEVICE));
    }
    return c->offload->synchronise();
}

static ob_status reset_offloaded(const ob_case *c) {
    // A resident case's host buffers only receive the result; touching them once spares that the page faults.
    if (c->run.scenario != OB_RESIDENT || !c->has_inputs) {
        const bool large = ob_problem_bytes(c->problem, OB_HOSTED) >= POOL_WORTH_BYTES;
        if (large)
            OB_TRY(c->backend->wake(c->pool_threads));
        reset_host(c, c->run.host);
        if (large)
            OB_TRY(ob_case_wake(c));
    }
    return ob_case_mirrors(c) ? reset_device(c) : OB_OK;
}

ob_status ob_case_reset(ob_case *c) {
    if (c->offload)
        OB_TRY(reset_offloaded(c));
    else
        reset_host(c, c->run.buffers);
    c->has_inputs = true;
    for (int i = 0; i < OB_MAX_METRICS; i++)
        c->metrics[i].count = 0;
    return OB_OK;
}

ob_status ob_case_close(ob_case *c) {
    if (c->prepared && c->variant->release)
        c->variant->release(&c->run);
    ob_status status = OB_OK;
    for (int i = 0; i < c->block_count; i++) {
        const ob_status closed = ob_block_close(&c->blocks[i]);
        status = status == OB_OK ? closed : status;
    }
    *c = (ob_case){0};
    return status;
}
