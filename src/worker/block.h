// A piece of host or device memory between two guard zones.
#ifndef OB_WORKER_BLOCK_H
#define OB_WORKER_BLOCK_H

#include "worker/recycle.h"

typedef enum ob_memory_kind { OB_PAGEABLE, OB_PINNED, OB_DEVICE } ob_memory_kind;

typedef struct ob_block {
    const char *name;
    ob_memory_kind kind;
    const ob_offload *offload; // for the last two kinds
    size_t bytes;
    int threads; // that touch a pageable block first

    char *base, *data;
    ob_host_block host; // behind the first two kinds
    double cost_s;      // of allocating it
} ob_block;

// As floats this is NaN, and as integers -1.
enum { OB_POISON = 0xFF };

enum { OB_STAGGERS = 8 };

// Allocates for a block whose first five fields are set. Host memory stays untouched, but for the guards.
// `stagger`, which is below OB_STAGGERS, shifts the data by that many lines, so that one index in two blocks
// falls in different cache sets.
ob_status ob_block_open(ob_block *block, int stagger);

// OB_WRONG if anything has written to a guard zone.
ob_status ob_block_check_guards(const ob_block *block);

ob_status ob_block_close(ob_block *block);

#endif
