// What every deposit variant works on. Steps are counted from 0.
#ifndef DEPOSIT_COMMON_H
#define DEPOSIT_COMMON_H

#include "source.h"

#include <offbench/atomic.h>
#include <offbench/launch.h>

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
} deposit_data;

// Makes run->state, of `state_bytes` and zeroed but for its deposit_data. The charge is left poisoned.
ob_status deposit_open(ob_run *run, size_t state_bytes, int copies);
void deposit_release(ob_run *run);

// ob_scratch for `count` items, given the address of any pointer.
ob_status deposit_allocate(ob_run *run, size_t count, size_t item_bytes, void *pointer);

// Declines a case with more slots than 32 bits can number.
ob_status deposit_fits_32_bits(const deposit *d);

#ifdef __cplusplus
}
#endif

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

// Clang reads a struct byte by byte if it goes straight from memory into a function that takes it by value.
OB_INLINE ob_float2 deposit_load(const ob_float2 *place) {
    return *place;
}

// Takes one slot through a step, and returns where its particle is then. The newborn are in `to` already.
OB_INLINE ob_float2 deposit_advance(const deposit_data *data, const ob_float2 *from, ob_float2 *to,
                                    int64_t slot, int64_t step) {
    const deposit *d = &data->d;
    if (d->move == DEPOSIT_STILL || slot >= deposit_slots(d, step))
        return to[slot];
    const ob_float2 at =
        deposit_move(deposit_box_of(d), deposit_load(from + slot), deposit_load(data->velocities + slot));
    to[slot] = at;
    return at;
}

// Whether other threads add to the same array.
typedef enum deposit_access { DEPOSIT_OWN, DEPOSIT_SHARED } deposit_access;

OB_INLINE void deposit_add_units(uint64_t *node, uint64_t units, deposit_access access) {
    if (access == DEPOSIT_SHARED)
        ob_atomic_accumulate64(node, units);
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

#define DEPOSIT_PLAIN "64-bit fixed-point sums in one grid, atomic in parallel"
#define DEPOSIT_PRIVATE "a grid for each thread or team, then a reduction"
#define DEPOSIT_GATHER "particles sorted by cell, and each node sums its four cells"
#define DEPOSIT_TILES "16×16 super-cells own chains of particle chunks, and only leavers migrate"

#endif
