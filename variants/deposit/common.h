// What every deposit variant works on, and the strategies that need nothing more: plain, delta and the two in
// float32. Steps are counted from 0.
#ifndef DEPOSIT_COMMON_H
#define DEPOSIT_COMMON_H

#include "source.h"

#include <offbench/atomic.h>
#include <offbench/variant.h>

#ifdef __cplusplus
extern "C" {
#endif

// Each variant's state begins with this.
typedef struct deposit_data {
    deposit d;
    ob_float2 *positions, *velocities;
    double *grid, *history;
    uint64_t *charge; // `copies` arrays of padded nodes, whose sum is the grid so far
    int copies;
    const void *mirror;                    // omp-target's: the whole state again, in the device's memory
    const struct deposit_program *program; // the CPU's
} deposit_data;

// Makes run->state, of `state_bytes` and zeroed but for its deposit_data. The charge is left poisoned.
ob_status deposit_open(ob_run *run, size_t state_bytes, int copies);
void deposit_release(ob_run *run);

// ob_scratch for `count` items, given the address of any pointer.
ob_status deposit_allocate(ob_run *run, size_t count, size_t item_bytes, void *pointer);

// A struct that a target region takes by value costs an allocation and a copy on each launch. A pointer to
// its mirror costs neither. Call this when the state is complete.
ob_status deposit_mirror(ob_run *run, size_t state_bytes);

// Declines the cases that a strategy can't do, or not in reasonable time.
ob_status deposit_delta_applies(const deposit *d);
ob_status deposit_cas_applies(const deposit *d);
ob_status deposit_fits_32_bits(const deposit *d);

#ifdef __cplusplus
}
#endif

// Books `steps` that each make one pass over the particles in `launches` launches.
static inline void deposit_stepped(ob_run *run, int64_t steps, int64_t launches) {
    run->passes += steps;
    run->launches += steps * launches;
}

// `delta` reads all velocities, but only those positions that move.
static inline void deposit_delta_stepped(ob_run *run, int64_t steps) {
    const deposit *d = (const deposit *)run->problem;
    const double slots = (double)steps * (double)deposit_slots(d, run->steps_done + steps / 2);
    run->bytes += slots * (1 + 2 * d->moving) * sizeof(ob_float2);
    run->launches += 2 * steps;
}

OB_INLINE void deposit_give_birth(const deposit_data *data, ob_float2 *positions, int64_t slot, int64_t step,
                                  int64_t index) {
    const deposit_particle born = deposit_generate(&data->d, step + 1, index);
    positions[slot] = born.at;
    data->velocities[slot] = born.velocity;
}

// For a CPU's loop over all of a step's slots. A GPU gives the births a launch of their own, since the
// generator would triple the registers of every kernel.
OB_INLINE void deposit_bear(const deposit_data *data, int64_t slot, int64_t step) {
    if (data->d.births && slot >= deposit_slots(&data->d, step))
        deposit_give_birth(data, data->positions, slot, step, slot - deposit_slots(&data->d, step));
}

// Takes one slot through a step, and returns where its particle is then. The newborn are in `to` already.
OB_INLINE ob_float2 deposit_advance(const deposit_data *data, const ob_float2 *from, ob_float2 *to,
                                    int64_t slot, int64_t step) {
    const deposit *d = &data->d;
    if (d->move == DEPOSIT_STILL || slot >= deposit_slots(d, step))
        return to[slot];
    const ob_float2 at = deposit_move(deposit_box_of(d), from[slot], data->velocities[slot]);
    to[slot] = at;
    return at;
}

// Whether other threads add to the same array.
typedef enum deposit_access { DEPOSIT_OWN, DEPOSIT_SHARED } deposit_access;

OB_INLINE void deposit_add_units(uint64_t *node, uint64_t units, deposit_access access) {
    if (access == DEPOSIT_SHARED)
        ob_atomic_add64(node, units);
    else
        *node += units;
}

OB_INLINE void deposit_add(uint64_t *charge, int nx, ob_float2 at, deposit_access access) {
    if (at.x == DEPOSIT_GONE)
        return;
    const deposit_cloud cloud = deposit_cloud_at(at);
    OB_UNROLL
    for (int corner = 0; corner < 4; corner++)
        deposit_add_units(&charge[deposit_node(cloud.cell, corner, nx)], cloud.weights[corner], access);
}

OB_INLINE void deposit_plain_slot(const deposit_data *data, int64_t slot, int64_t step,
                                  deposit_access access) {
    const ob_float2 at = deposit_advance(data, data->positions, data->positions, slot, step);
    deposit_add(data->charge, (int)data->d.nx, at, access);
}

// Sums wrap round, so taking a weight away undoes adding it exactly, in any order and in any of the copies.
OB_INLINE void deposit_delta_slot(const deposit_data *data, uint64_t *charge, int64_t slot, int64_t step,
                                  deposit_access access) {
    const int nx = (int)data->d.nx;
    ob_float2 from = {DEPOSIT_GONE, DEPOSIT_GONE};
    if (slot < deposit_slots(&data->d, step)) {
        const ob_float2 velocity = data->velocities[slot];
        if (velocity.x == 0 && velocity.y == 0)
            return;
        from = data->positions[slot];
    }
    const ob_float2 to = deposit_advance(data, data->positions, data->positions, slot, step);
    if (from.x != DEPOSIT_GONE) {
        const deposit_cloud old = deposit_cloud_at(from);
        const bool same_cell = floorf(to.x) == old.cell.x && floorf(to.y) == old.cell.y;
        const deposit_cloud now = deposit_cloud_at(same_cell ? to : from);
        OB_UNROLL
        for (int corner = 0; corner < 4; corner++)
            deposit_add_units(&charge[deposit_node(old.cell, corner, nx)],
                              (uint64_t)(same_cell ? now.weights[corner] : 0) - old.weights[corner], access);
        if (same_cell)
            return;
    }
    deposit_add(charge, nx, to, access);
}

// Hands over a node's charge, and clears it for the next step unless it is to be kept.
OB_INLINE void deposit_yield_charge(const deposit_data *data, int64_t node, int64_t step, bool keep) {
    const int64_t stride = deposit_padded_nodes(&data->d);
    const int copies = data->copies;
    uint64_t *charge = data->charge + node, units = charge[0];
    for (int copy = 1; copy < copies; copy++)
        units += charge[copy * stride];
    deposit_yield(data->grid, data->history, node, step, deposit_charge(units));
    for (int copy = 0; copy < copies && units && !keep; copy++)
        charge[copy * stride] = 0;
}

OB_INLINE float deposit_float_weight(ob_float2 at, ob_float2 cell, int corner) {
    const float x = at.x - cell.x, y = at.y - cell.y;
    return (corner % 2 ? x : 1 - x) * (corner / 2 ? y : 1 - y);
}

// The retry loop by which float atomics were made before GPUs had them.
OB_INLINE void deposit_add_by_swapping(float *sum, float weight) {
    union {
        uint32_t bits;
        float value;
    } seen = {0};
    for (;;) {
        const uint32_t found =
            ob_atomic_swap_if((uint32_t *)sum, seen.bits, deposit_bits(seen.value + weight));
        if (found == seen.bits)
            return;
        seen.bits = found;
    }
}

// The float32 strategies keep their sums where the others keep their charge.
OB_INLINE void deposit_yield_float(const deposit_data *data, int64_t node, int64_t step) {
    float *sums = (float *)data->charge;
    deposit_yield(data->grid, data->history, node, step, sums[node]);
    sums[node] = 0;
}

#define DEPOSIT_PLAIN "64-bit fixed-point sums in one grid, atomic in parallel"
#define DEPOSIT_FLOAT_ATOMIC "float32 atomic adds to one grid"
#define DEPOSIT_CAS "float32 sums by a compare-and-swap retry loop"
#define DEPOSIT_PRIVATE "a grid for each thread or team, then a reduction"
#define DEPOSIT_GATHER "particles sorted by cell, and each node sums its four cells"
#define DEPOSIT_TILES "16×16 super-cells own chains of particle chunks, and only leavers migrate"
#define DEPOSIT_DELTA "keeps the grid, and adds only the moved particles' differences"

#endif
