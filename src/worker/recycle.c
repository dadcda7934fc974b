#include "worker/recycle.h"

#include "host/machine.h"
#include "model/containers.h"

#include <stdlib.h>

enum { MOST_IDLE = 64 };
static const size_t most_idle_bytes = (size_t)8 << 30;

static ob_host_block *idle; // the longest idle first
static size_t idle_bytes;

static ob_status free_oldest(void) {
    const ob_host_block block = idle[0];
    arrdel(idle, 0);
    idle_bytes -= block.bytes;
    if (block.pinned_by)
        return block.pinned_by->release_pinned(block.memory);
    free(block.memory);
    return OB_OK;
}

ob_status ob_free_idle_blocks(void) {
    while (arrlen(idle) > 0)
        OB_TRY(free_oldest());
    return OB_OK;
}

ob_status ob_take_host_block(ob_host_block *block, const char *what) {
    for (size_t i = 0; i < arrlenu(idle); i++) {
        if (idle[i].bytes != block->bytes || idle[i].pinned_by != block->pinned_by ||
            idle[i].threads != block->threads)
            continue;
        *block = idle[i];
        arrdel(idle, i);
        idle_bytes -= block->bytes;
        return OB_OK;
    }
    const double start_s = ob_now_s();
    OB_TRY(block->pinned_by ? block->pinned_by->allocate_pinned(block->bytes, &block->memory)
                            : ob_host_allocate(block->bytes, what, &block->memory));
    block->cost_s = ob_now_s() - start_s;
    return OB_OK;
}

// Idle blocks may take up a fifth of the memory that would be free without them. Asking how much that is
// costs more than a small block is worth.
ob_status ob_return_host_block(ob_host_block *block) {
    enum { WORTH_ASKING_BYTES = 16 << 20 };
    if (!block->memory)
        return OB_OK;
    arrput(idle, *block);
    idle_bytes += block->bytes;
    block->memory = NULL;
    const char *message = ob_intern(ob_message());
    while (arrlen(idle) > MOST_IDLE || idle_bytes > most_idle_bytes ||
           (block->bytes >= WORTH_ASKING_BYTES && ob_host_require(4 * idle_bytes, "keeping memory") != OB_OK))
        OB_TRY(free_oldest());
    ob_set_message("%s", message);
    return OB_OK;
}
