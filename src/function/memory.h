// The memory that translated code asks for during a call. A block that is freed is kept for the next request,
// so that after a case's first run nothing is allocated within the clock.
#ifndef OB_FUNCTION_MEMORY_H
#define OB_FUNCTION_MEMORY_H

#include "function/interface/call.h"

#include <offbench/backend.h>

#include <setjmp.h>

typedef struct ob_held_block {
    char *data;
    size_t bytes, capacity_bytes; // the latter is 0 for an argument, which isn't ours to free
    const char *name;
    bool in_use;
    int slot;     // of a local variable or a table, or -1
    void *shadow; // the watch's
    void *base;   // of its allocation
} ob_held_block;

typedef struct ob_memory {
    const ob_offload *offload; // NULL for the host's
    bool poisons;              // so that reading what was never written shows
    ob_held_block *blocks;     // a list
    jmp_buf escape;            // where a failure goes, with its status
} ob_memory;

// Fills in all of `call` but its run and scratch.
void ob_serve_call(ob_call *call, ob_memory *memory);

// Between calls: takes back what the function didn't free.
void ob_reclaim(ob_memory *memory);

ob_status ob_free_memory(ob_memory *memory);

#endif
