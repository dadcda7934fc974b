// Host memory that one set-up has freed, kept for the next. Fresh pages and pinning cost many times what a
// run on them does, and a case writes or poisons all its memory before each run anyway.
#ifndef OB_WORKER_RECYCLE_H
#define OB_WORKER_RECYCLE_H

#include <offbench/backend.h>

// Memory is used again only where all three match.
typedef struct ob_host_block {
    size_t bytes;
    const ob_offload *pinned_by; // NULL for pageable memory
    int threads;                 // that touch it first, which decides the memory nodes that its pages lie on

    void *memory;
    double cost_s; // what allocating it took, the first time
} ob_host_block;

// Fills in the last two members. `what` names it in a message.
ob_status ob_take_host_block(ob_host_block *block, const char *what);

// Also fine for one without memory.
ob_status ob_return_host_block(ob_host_block *block);

// Frees all that is kept.
ob_status ob_free_idle_blocks(void);

#endif
