#include "function/memory.h"

#include "model/containers.h"

#include <stdlib.h>

// Blocks end this far apart, so that a pointer just past one is in no other.
enum { GAP_BYTES = 64, FILL_ALIGNMENT = 16, POISON = 0xFB };

// A processor takes a load for one that depends on an earlier store if they have the same place in their
// pages. So the host's blocks start at odd multiples of this, and a case's arguments at even ones.
enum { STAGGER_BYTES = 640, PAGE_BYTES = 4096 };

_Noreturn static void fail(ob_call *call, ob_status status) {
    longjmp(call->memory->escape, (int)status);
}

static void insist(ob_call *call, ob_status status) {
    if (status != OB_OK)
        fail(call, status);
}

// A backend's copies don't wait for its kernels by themselves.
static void copy(ob_call *call, void *to, const void *from, size_t bytes, ob_direction direction) {
    const ob_offload *offload = call->memory->offload;
    if (bytes && offload) {
        insist(call, offload->synchronise());
        insist(call, offload->copy(to, from, bytes, direction));
    } else if (bytes) {
        memmove(to, from, bytes);
    }
}

static void write_from_host(ob_call *call, void *to, const void *host, size_t bytes) {
    copy(call, to, host, bytes, OB_TO_DEVICE);
}

static void *set(ob_call *call, void *to, int byte, size_t bytes) {
    const ob_offload *offload = call->memory->offload;
    const size_t misaligned = -(uintptr_t)to % FILL_ALIGNMENT, head = misaligned < bytes ? misaligned : bytes;
    char pattern[FILL_ALIGNMENT];
    memset(offload ? pattern : to, byte, offload ? head : bytes);
    if (offload)
        write_from_host(call, to, pattern, head);
    if (offload && bytes > head)
        insist(call, offload->fill((char *)to + head, (unsigned char)byte, bytes - head));
    return to;
}

// Capacities are rounded up, so that requests which grow a little each time leave few blocks behind.
static ob_held_block *add_block(ob_call *call, size_t bytes, const char *name) {
    ob_memory *m = call->memory;
    size_t unit = GAP_BYTES;
    while (unit < bytes / 16)
        unit *= 2;
    const size_t front = m->offload ? 0 : (2 * arrlenu(m->blocks) + 1) * STAGGER_BYTES % PAGE_BYTES;
    const size_t capacity_bytes = ob_size_mul(bytes / unit + 1, unit),
                 whole = ob_size_add(capacity_bytes, front + GAP_BYTES);
    void *base = NULL;
    insist(call, m->offload ? m->offload->allocate(whole, &base) : ob_host_allocate(whole, name, &base));
    arrput(m->blocks,
           ((ob_held_block){(char *)base + front, .capacity_bytes = capacity_bytes, .base = base}));
    return &arrlast(m->blocks);
}

static void *take_block(ob_call *call, size_t bytes, const char *name, int slot) {
    ob_held_block *best = NULL;
    OB_EACH(block, call->memory->blocks) {
        if (!block->in_use && block->capacity_bytes >= bytes &&
            (!best || block->capacity_bytes < best->capacity_bytes))
            best = block;
    }
    best = best ? best : add_block(call, bytes, name);
    best->bytes = bytes;
    best->name = name;
    best->in_use = true;
    best->slot = slot;
    if (call->memory->poisons)
        (void)set(call, best->data, POISON, bytes);
    return best->data;
}

static void *allocate(ob_call *call, size_t bytes, bool zeroed, const char *name) {
    void *data = take_block(call, bytes, name, -1);
    if (zeroed)
        (void)set(call, data, 0, bytes);
    return data;
}

static void release(ob_call *call, void *data) {
    OB_EACH(block, call->memory->blocks) {
        if (block->data == data && block->in_use && block->capacity_bytes && block->slot < 0) {
            block->in_use = false;
            return;
        }
    }
    if (data)
        fail(call, ob_fail(OB_WRONG, "it frees memory that it hasn't allocated, or frees it twice"));
}

static ob_held_block *in_slot(const ob_call *call, int slot) {
    OB_EACH(block, call->memory->blocks) {
        if (block->in_use && block->slot == slot)
            return block;
    }
    return NULL;
}

static void *local(ob_call *call, int slot, size_t bytes, const char *name) {
    ob_held_block *own = in_slot(call, slot);
    if (own && own->bytes == bytes)
        return own->data;
    if (own)
        own->in_use = false;
    return take_block(call, bytes, name, slot);
}

static void *constant(ob_call *call, int slot, const void *table, size_t bytes) {
    const bool there = in_slot(call, slot) != NULL;
    void *data = local(call, slot, bytes, "a table");
    if (!there)
        write_from_host(call, data, table, bytes);
    return data;
}

static void *move(ob_call *call, void *to, const void *from, size_t bytes) {
    const bool overlaps = (uintptr_t)to < (uintptr_t)from + bytes && (uintptr_t)from < (uintptr_t)to + bytes;
    void *between = overlaps ? allocate(call, bytes, false, "memmove's copy") : NULL;
    if (between)
        copy(call, between, from, bytes, OB_WITHIN_DEVICE);
    copy(call, to, between ? between : from, bytes, OB_WITHIN_DEVICE);
    release(call, between);
    return to;
}

void ob_serve_call(ob_call *call, ob_memory *memory) {
    *call = (ob_call){call->run, call->scratch,   memory, allocate, release, local,
                      constant,  write_from_host, move,   set,      fail};
}

void ob_reclaim(ob_memory *memory) {
    OB_EACH(block, memory->blocks) {
        block->in_use &= block->slot >= 0 || !block->capacity_bytes;
    }
}

ob_status ob_free_memory(ob_memory *memory) {
    ob_status status = OB_OK;
    OB_EACH(block, memory->blocks) {
        if (block->capacity_bytes && !memory->offload)
            free(block->base);
        else if (block->capacity_bytes && status == OB_OK)
            status = memory->offload->release(block->base);
    }
    arrfree(memory->blocks);
    return status;
}
