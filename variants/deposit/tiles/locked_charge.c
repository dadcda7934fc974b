#include "locked_charge.h"

#include "tiles.h"

#include <offbench/host.h>

#include <sched.h>
#include <string.h>

// Blocks start a node before the tiles do, as the windows do, so a window lies in four.
enum { SIDE = DEPOSIT_TILE_SIDE, SPINS = 4096 };

static int block_of(int place) {
    return (place + 1) / SIDE;
}

static int block_end(int place) {
    return (block_of(place) + 1) * SIDE - 1;
}

ob_status deposit_lock_charge(ob_run *run, deposit_locked_charge *charge) {
    const deposit_data *data = run->state;
    const int nx = (int)data->d.nx, ny = (int)data->d.ny;
    *charge = (deposit_locked_charge){data->charge, NULL, nx, ny, block_of(nx) + 1};
    const size_t blocks = (size_t)charge->blocks_across * (size_t)(block_of(ny) + 1);
    OB_TRY(deposit_allocate(run, blocks, sizeof *charge->locks, (void *)&charge->locks));
    memset(charge->locks, 0, blocks * sizeof *charge->locks);
    return OB_OK;
}

// A long wait means that the holder has lost its CPU.
static void take(uint32_t *lock) {
    while (__atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE))
        for (int spins = 1; __atomic_load_n(lock, __ATOMIC_RELAXED); spins++)
            if (spins % SPINS == 0)
                (void)sched_yield(); // cannot fail on Linux
}

OB_VECTORISED static void add_square(const deposit_locked_charge *c, int left, int bottom, int side,
                                     const uint64_t *restrict sums) {
    const int nx = c->nx, right = (int)ob_min(left + side, nx), top = (int)ob_min(bottom + side, c->ny);
    uint64_t *nodes = c->nodes;
    for (int low = (int)ob_max(bottom, 0); low < top; low = block_end(low))
        for (int first = (int)ob_max(left, 0); first < right; first = block_end(first)) {
            const int high = (int)ob_min(block_end(low), top), end = (int)ob_min(block_end(first), right);
            uint32_t *lock = &c->locks[block_of(low) * c->blocks_across + block_of(first)];
            take(lock);
            for (int64_t y = low; y < high; y++)
                for (int64_t x = first; x < end; x++)
                    nodes[y * nx + x] += sums[(y - bottom) * side + x - left];
            __atomic_store_n(lock, 0, __ATOMIC_RELEASE);
        }
}

void deposit_add_square(const deposit_locked_charge *charge, int left, int bottom, int side,
                        const uint64_t *sums) {
    add_square(charge, left, bottom, side, sums);
}

void deposit_add_particle(const deposit_locked_charge *charge, ob_float2 at) {
    if (at.x == DEPOSIT_GONE)
        return;
    const deposit_cloud cloud = deposit_cloud_at(at);
    const uint64_t sums[] = {cloud.weights[0], cloud.weights[1], cloud.weights[2], cloud.weights[3]};
    add_square(charge, (int)cloud.cell.x, (int)cloud.cell.y, 2, sums);
}
