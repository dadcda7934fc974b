// A piece of host or device memory between two guard zones.
#ifndef OB_WORKER_BLOCK_H
#define OB_WORKER_BLOCK_H

#include <offbench/backend.h>

typedef enum ob_memory_kind { OB_PAGEABLE, OB_PINNED, OB_DEVICE } ob_memory_kind;

typedef struct ob_block {
    const char *name;
    ob_memory_kind kind;
    const ob_offload *offload; // for the last two kinds
    size_t bytes;
    char *base, *data;
} ob_block;

// As floats this is NaN, and as integers -1.
enum { OB_POISON = 0xFF };

// Allocates for a block whose first four fields are set. Host memory stays untouched, but for the guards.
// `stagger` shifts the data by that many lines, so that one index in two blocks falls in different cache
// sets.
ob_status ob_block_open(ob_block *block, int stagger);

// OB_WRONG if anything has written to a guard zone.
ob_status ob_block_check_guards(const ob_block *block);

ob_status ob_block_close(ob_block *block);

#endif
