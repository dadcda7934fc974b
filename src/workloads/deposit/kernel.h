// One particle's motion and weights, for the CPU and the GPU alike.
#ifndef DEPOSIT_KERNEL_H
#define DEPOSIT_KERNEL_H

#include <offbench/kernel.h>

#include <math.h>

// The particles fill numbered slots: first those of the input, then each step's newborn. With move=off the
// list ends before the velocities. The history is the sum of all steps' grids, which only the checker reads.
enum { DEPOSIT_GRID, DEPOSIT_HISTORY, DEPOSIT_POSITIONS, DEPOSIT_VELOCITIES };

// The x of a slot without a particle. Adding a velocity leaves it as it is.
#define DEPOSIT_GONE (-INFINITY)

typedef enum deposit_motion { DEPOSIT_STILL, DEPOSIT_MOVING } deposit_motion;
typedef enum deposit_boundary { DEPOSIT_ABSORB, DEPOSIT_WRAP } deposit_boundary;
typedef enum deposit_distribution { DEPOSIT_UNIFORM, DEPOSIT_BEAM, DEPOSIT_POINT } deposit_distribution;

typedef struct deposit {
    int64_t nx, ny, particles, births;
    int64_t capacity; // slots after the last step
    double speed, moving;
    double crowding; // about the largest share of the particles that starts round one node
    uint64_t seed;
    deposit_motion move;
    deposit_boundary boundary;
    deposit_distribution distribution;
} deposit;

typedef struct deposit_particle {
    ob_float2 at, velocity;
} deposit_particle;

OB_INLINE int64_t deposit_nodes(const deposit *d) {
    return d->nx * d->ny;
}

// How many slots are in use after `steps`.
OB_INLINE int64_t deposit_slots(const deposit *d, int64_t steps) {
    return d->particles + steps * d->births;
}

typedef struct deposit_box {
    float right, top;
    bool wrap;
} deposit_box;

OB_INLINE deposit_box deposit_box_of(const deposit *d) {
    const deposit_box box = {(float)(d->nx - 1), (float)(d->ny - 1), d->boundary == DEPOSIT_WRAP};
    return box;
}

OB_INLINE bool deposit_inside(deposit_box box, ob_float2 at) {
    return (at.x >= 0) & (at.x <= box.right) & (at.y >= 0) & (at.y <= box.top);
}

// The remainder comes from long division, in which every subtraction is exact. A GPU's fmodf may not be.
OB_INLINE float deposit_wrap(float x, float period) {
    if (x >= 0 && x <= period)
        return x;
    float rest = fabsf(x), part = period;
    while (part + part <= rest)
        part += part;
    while (part >= period) {
        rest -= rest >= part ? part : 0;
        part *= 0.5F;
    }
    return x < 0 && rest > 0 ? period - rest : rest;
}

// Applies the boundary to a position that has just moved.
OB_INLINE ob_float2 deposit_bound(deposit_box box, ob_float2 at) {
    if (deposit_inside(box, at))
        return at;
    ob_float2 bound = {DEPOSIT_GONE, DEPOSIT_GONE};
    if (box.wrap) {
        bound.x = deposit_wrap(at.x, box.right);
        bound.y = deposit_wrap(at.y, box.top);
    }
    return bound;
}

OB_INLINE ob_float2 deposit_move(deposit_box box, ob_float2 at, ob_float2 velocity) {
    const ob_float2 moved = {at.x + velocity.x, at.y + velocity.y};
    return deposit_bound(box, moved);
}

// Charge is counted in units of 2^-20, so 64 bits hold 2^44 particles on one node.
enum { DEPOSIT_UNIT_BITS = 20, DEPOSIT_UNIT = 1 << DEPOSIT_UNIT_BITS };

OB_INLINE uint32_t deposit_bits(float value) {
    const union {
        float value;
        uint32_t bits;
    } both = {value};
    return both.bits;
}

// A whole number in [0, 2^23) as an integer. A GPU adds eight times as fast as it converts.
OB_INLINE uint32_t deposit_whole(float value) {
    return deposit_bits(value + 0x1p23F) - deposit_bits(0x1p23F);
}

// A particle's cell and its charge on the corners (0, 0), (1, 0), (0, 1) and (1, 1). On an upper edge the
// cell lies outside the grid, and its corners there get nothing.
typedef struct deposit_cloud {
    ob_float2 cell;
    uint32_t weights[4];
} deposit_cloud;

// Floats from 8 to 16 are one unit apart, so adding 8 rounds to units. The weights are never negative, add up
// to exactly one particle, and are each within 1.5 units of the truth.
OB_INLINE deposit_cloud deposit_cloud_at(ob_float2 at) {
    const ob_float2 cell = {floorf(at.x), floorf(at.y)};
    const float x = at.x - cell.x + 8, y = at.y - cell.y + 8;
    const uint32_t right = deposit_bits(x) - deposit_bits(8), upper = deposit_bits(y) - deposit_bits(8);
    const uint32_t both = deposit_bits(fmaf(x - 8, y - 8, 8)) - deposit_bits(8);
    const deposit_cloud cloud = {cell,
                                 {DEPOSIT_UNIT - right - upper + both, right - both, upper - both, both}};
    return cloud;
}

// The node at a cell's corner. Nodes are fewer than 2^30.
OB_INLINE int deposit_node(ob_float2 cell, int corner, int nx) {
    return ((int)cell.y + corner / 2) * nx + (int)cell.x + corner % 2;
}

// The length of an array of nodes in which the cells beyond the upper edges need no test.
OB_INLINE int64_t deposit_padded_nodes(const deposit *d) {
    return deposit_nodes(d) + d->nx + 1;
}

// Hands over one node of step number `step`, counted from 0.
OB_INLINE void deposit_yield(double *grid, double *history, int64_t node, int64_t step, double charge) {
    history[node] = step ? history[node] + charge : charge;
    grid[node] = charge;
}

OB_INLINE double deposit_charge(uint64_t units) {
    return (double)(int64_t)units * (1.0 / DEPOSIT_UNIT);
}

#endif
