// One loop in float64 with one fault at a time, each of which the check must catch.
#include "source.h"

#include <offbench/variant.h>

#include <string.h>

typedef enum fault {
    NONE,
    ONLY_THE_ENDS,  // deposits in the first step and the last alone
    STALE_BETWEEN,  // repeats the first grid until the last step
    COARSE,         // 12 bits of each fraction, once there are many particles
    OVERFLOWING,    // sums that wrap like 32-bit integers with 20-bit weights
    LEAKING,        // each weight a little too small: within the nodes' bound, but not the total's
    NO_BIRTHS,      // nothing is born
    SWAPPED_SPEEDS, // two particles exchange velocities at the end
    FLOAT_SUMS,     // sums in float32
} fault;

static void add(const deposit *d, double *grid, ob_float2 at, fault f) {
    const int64_t column = ob_min((int64_t)at.x, d->nx - 2), row = ob_min((int64_t)at.y, d->ny - 2);
    double x = (double)at.x - (double)column, y = (double)at.y - (double)row;
    if (f == COARSE && d->particles >= 1000000) {
        x = round(x * 4096) / 4096;
        y = round(y * 4096) / 4096;
    }
    for (int corner = 0; corner < 4; corner++) {
        double *node = &grid[(row + corner / 2) * d->nx + column + corner % 2];
        *node += (corner % 2 ? x : 1 - x) * (corner / 2 ? y : 1 - y) * (f == LEAKING ? 1 - 4e-6 : 1);
        if (f == FLOAT_SUMS)
            *node = (float)*node;
        if (f == OVERFLOWING && *node >= 4096)
            *node -= 4096;
    }
}

static ob_status advance(ob_run *run, int64_t steps, fault f) {
    const deposit *d = run->problem;
    ob_float2 *positions = run->buffers[DEPOSIT_POSITIONS], *velocities = run->buffers[DEPOSIT_VELOCITIES];
    double *grid = run->buffers[DEPOSIT_GRID];
    const int64_t first = run->steps_done, last = first + steps - 1;
    for (int64_t step = first; step <= last; step++) {
        const int64_t old = deposit_slots(d, step);
        for (int64_t slot = 0; velocities && slot < old; slot++)
            positions[slot] = deposit_move(deposit_box_of(d), positions[slot], velocities[slot]);
        for (int64_t i = 0; velocities && f != NO_BIRTHS && i < d->births; i++) {
            const deposit_particle born = deposit_generate(d, step + 1, i);
            positions[old + i] = born.at;
            velocities[old + i] = born.velocity;
        }
        const bool between = step > first && step < last;
        if (between && f == ONLY_THE_ENDS)
            continue;
        if (!between || f != STALE_BETWEEN) {
            memset(grid, 0, (size_t)deposit_nodes(d) * sizeof *grid);
            for (int64_t slot = 0; slot < old + d->births; slot++)
                if (positions[slot].x != DEPOSIT_GONE)
                    add(d, grid, positions[slot], f);
        }
        for (int64_t node = 0; node < deposit_nodes(d); node++)
            deposit_yield(grid, run->buffers[DEPOSIT_HISTORY], node, step, grid[node]);
    }
    if (f == SWAPPED_SPEEDS && velocities && d->particles > 1) {
        const ob_float2 held = velocities[0];
        velocities[0] = velocities[1];
        velocities[1] = held;
    }
    return OB_OK;
}

static ob_status sound(ob_run *run, int64_t steps) {
    return advance(run, steps, NONE);
}
static ob_status only_the_ends(ob_run *run, int64_t steps) {
    return advance(run, steps, ONLY_THE_ENDS);
}
static ob_status stale_between(ob_run *run, int64_t steps) {
    return advance(run, steps, STALE_BETWEEN);
}
static ob_status coarse(ob_run *run, int64_t steps) {
    return advance(run, steps, COARSE);
}
static ob_status overflowing(ob_run *run, int64_t steps) {
    return advance(run, steps, OVERFLOWING);
}
static ob_status leaking(ob_run *run, int64_t steps) {
    return advance(run, steps, LEAKING);
}
static ob_status no_births(ob_run *run, int64_t steps) {
    return advance(run, steps, NO_BIRTHS);
}
static ob_status swapped_speeds(ob_run *run, int64_t steps) {
    return advance(run, steps, SWAPPED_SPEEDS);
}
static ob_status float_sums(ob_run *run, int64_t steps) {
    return advance(run, steps, FLOAT_SUMS);
}

const ob_variant OB_VARIANTS[] = {
    {"sound", "the loop without a fault", .step = sound},
    {"only-the-ends", "leaves out the grids between the first and the last", .step = only_the_ends},
    {"stale-between", "yields the first grid again until the last step", .step = stale_between},
    {"coarse", "12-bit fractions from a million particles on", .step = coarse},
    {"overflowing", "sums wrap at 4,096 particles", .step = overflowing},
    {"leaking", "loses 4e-6 of each particle", .step = leaking},
    {"no-births", "leaves out the newborn", .step = no_births},
    {"swapped-speeds", "mixes up two particles' velocities", .step = swapped_speeds},
    {"float-sums", "float32 sums that don't own up to it", .step = float_sums},
    {"lossy", "float32 sums that do", .step = float_sums, .accuracy = OB_LOSSY},
    {"lossy-excuse", "calls itself lossy, and leaves out grids", .step = only_the_ends, .accuracy = OB_LOSSY},
    {0},
};
