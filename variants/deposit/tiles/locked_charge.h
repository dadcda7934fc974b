// The charge that a CPU's threads share, with a lock for each block of nodes. A tile's window then costs four
// atomic operations instead of one for each node, and its cache misses overlap.
#ifndef DEPOSIT_LOCKED_CHARGE_H
#define DEPOSIT_LOCKED_CHARGE_H

#include "common.h"

typedef struct deposit_locked_charge {
    uint64_t *nodes;
    uint32_t *locks;
    int nx, ny, blocks_across;
} deposit_locked_charge;

// For the charge of run->state.
ob_status deposit_lock_charge(ob_run *run, deposit_locked_charge *charge);

// Adds `side` × `side` sums, the first of them to the node at (left, bottom). Those off the grid must be 0.
void deposit_add_square(const deposit_locked_charge *charge, int left, int bottom, int side,
                        const uint64_t *sums);

void deposit_add_particle(const deposit_locked_charge *charge, ob_float2 at);

#endif
