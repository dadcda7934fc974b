#include "worker/block.h"

#include "host/machine.h"

#include <stdlib.h>
#include <string.h>

// As a float the guard is -2.6e36, so reading it spoils a result too.
enum { GUARD_BYTES = 4096, GUARD = 0xFB, STAGGER_BYTES = 1280 };

// Memory checkers see a stray read only where the allocation really ends.
static size_t guard_bytes(void) {
    return getenv("OFFBENCH_NO_GUARDS") ? 0 : GUARD_BYTES;
}

ob_status ob_block_open(ob_block *b, int stagger) {
    const size_t guard = guard_bytes();
    const size_t front = guard + (guard && b->kind == OB_PAGEABLE ? (size_t)stagger * STAGGER_BYTES : 0);
    // The same for any stagger, so that the memory can serve another block of this size.
    const size_t most_front = guard + (guard && b->kind == OB_PAGEABLE ? OB_STAGGERS * STAGGER_BYTES : 0);
    const size_t whole = ob_size_add(b->bytes ? b->bytes : 1, most_front + guard);
    if (b->kind == OB_DEVICE) {
        const double start_s = ob_now_s();
        OB_TRY(b->offload->allocate(whole, (void **)&b->base));
        b->cost_s = ob_now_s() - start_s;
        b->data = b->base + front;
        return b->offload->fill(b->base, GUARD, whole);
    }
    b->host =
        b->kind == OB_PINNED ? (ob_host_block){whole, b->offload} : (ob_host_block){whole, NULL, b->threads};
    OB_TRY(ob_take_host_block(&b->host, b->name));
    b->cost_s = b->host.cost_s;
    b->base = b->host.memory;
    b->data = b->base + front;
    memset(b->data - guard, GUARD, guard);
    memset(b->data + b->bytes, GUARD, guard);
    return OB_OK;
}

static ob_status check_zone(const ob_block *b, const char *zone, const char *where) {
    const size_t bytes = guard_bytes();
    char copy[GUARD_BYTES];
    if (b->kind == OB_DEVICE) {
        OB_TRY(b->offload->copy(copy, zone, bytes, OB_TO_HOST));
        zone = copy;
    }
    for (size_t i = 0; i < bytes; i++)
        if ((unsigned char)zone[i] != GUARD)
            return ob_fail(OB_WRONG, "wrote %s of the %s", where, b->name);
    return OB_OK;
}

ob_status ob_block_check_guards(const ob_block *b) {
    OB_TRY(check_zone(b, b->data - guard_bytes(), "before the start"));
    return check_zone(b, b->data + b->bytes, "past the end");
}

ob_status ob_block_close(ob_block *b) {
    char *base = b->base;
    b->base = b->data = NULL;
    return base && b->kind == OB_DEVICE ? b->offload->release(base) : ob_return_host_block(&b->host);
}
