// The survivors exactly; the last grid, and the sum of all steps' grids, node by node and in total.
#include "check.h"

#include "reference.h"

#include <offbench/host.h>

static const double node_bound = 1e-5, total_bound = 1e-6, float_rounding = 0x1p-24;

typedef struct census_job {
    const ob_float2 *positions, *velocities;
    size_t slots;
    deposit_census census;
} census_job;

static void census_share(void *argument, int thread, int threads) {
    census_job *j = argument;
    const ob_range mine = ob_share(j->slots, thread, threads);
    deposit_census census = {0};
    for (size_t i = mine.begin; i < mine.end; i++)
        if (j->positions[i].x != DEPOSIT_GONE)
            deposit_census_add(&census, (deposit_particle){j->positions[i], j->velocities[i]});
    deposit_census_merge(&j->census, &census);
}

static ob_status check_survivors(const deposit *d, const ob_answer *answer) {
    const deposit_census *expected = &((const deposit_reference *)answer->reference)->survivors;
    census_job j = {answer->result[DEPOSIT_POSITIONS], answer->result[DEPOSIT_VELOCITIES],
                    (size_t)deposit_slots(d, answer->steps)};
    ob_pool_run(census_share, &j);
    if (j.census.count != expected->count)
        return ob_fail(OB_WRONG, "%llu particles survive, and %llu should",
                       (unsigned long long)j.census.count, (unsigned long long)expected->count);
    if (j.census.hash[0] != expected->hash[0] || j.census.hash[1] != expected->hash[1])
        return ob_fail(OB_WRONG, "the right number of particles survive, but not with the right positions "
                                 "and velocities");
    return OB_OK;
}

// A lossy variant's miss is OB_INEXACT as far as float32 sums can explain it: each of n additions may lose
// 2^-24 of the sum.
static ob_status check_grid(const deposit *d, const ob_answer *answer, int which, double *max_error) {
    const char *name = which == DEPOSIT_GRID ? "the last grid" : "the sum of all steps' grids";
    const deposit_expected *expected = ((const deposit_reference *)answer->reference)->nodes;
    const double *grid = answer->result[which];
    const double rounding = answer->accuracy == OB_LOSSY ? float_rounding : 0;
    double surplus = 0, total = 0, total_excuse = 0, largest = 0;
    int64_t worst = 0, wrong = -1;
    for (int64_t node = 0; node < deposit_nodes(d); node++) {
        const double charge = expected[node].charge[which], near = expected[node].near[which];
        const double miss = fabs(grid[node] - charge), excuse = rounding * near * charge;
        if (wrong < 0 && !(miss <= node_bound * near + excuse))
            wrong = node;
        if (miss > largest * fmax(near, 1)) {
            largest = miss / fmax(near, 1);
            worst = node;
        }
        surplus += grid[node] - charge;
        total += charge;
        total_excuse += excuse;
    }
    *max_error = fmax(*max_error, largest);
    const bool total_wrong = fabs(surplus) > total_bound * total + total_excuse;
    if (wrong >= 0 || (largest > node_bound && !total_wrong)) {
        const int64_t node = wrong >= 0 ? wrong : worst;
        return ob_fail(wrong >= 0 ? OB_WRONG : OB_INEXACT,
                       "%s has %.9g at [%lld][%lld], not %.9g within %.3g", name, grid[node],
                       (long long)(node / d->nx), (long long)(node % d->nx), expected[node].charge[which],
                       node_bound * expected[node].near[which]);
    }
    if (fabs(surplus) > total_bound * total)
        return ob_fail(total_wrong ? OB_WRONG : OB_INEXACT, "%s has a total charge of %.12g, not %.12g", name,
                       total + surplus, total);
    return OB_OK;
}

// The errors of n scattered particles cancel but for a random walk, so that coarse weights pass the bound of
// n × 1e-5. Weights that are each within 1e-5 stay within sqrt(n) × 1e-5 of their common bias, on average;
// twice that is allowed, and the rounding of a float32 result. The edges have another bias, and are left out.
static ob_status check_noise(const deposit *d, const ob_answer *answer) {
    enum { FEWEST_NODES = 64 };
    const deposit_expected *expected = ((const deposit_reference *)answer->reference)->nodes;
    const double *grid = answer->result[DEPOSIT_GRID];
    double nodes = 0, near = 0, errors = 0, squares = 0;
    for (int64_t y = 1; y < d->ny - 1; y++)
        for (int64_t node = y * d->nx + 1; node < (y + 1) * d->nx - 1; node++) {
            const double count = expected[node].near[DEPOSIT_GRID];
            const double error = grid[node] - expected[node].charge[DEPOSIT_GRID];
            nodes += count > 0;
            near += count;
            errors += error;
            squares += count > 0 ? error * error / count : 0;
        }
    if (nodes < FEWEST_NODES)
        return OB_OK;
    const double noise = sqrt(fmax(squares - errors * errors / near, 0) / nodes);
    if (noise > 2 * node_bound + float_rounding * sqrt(near / nodes))
        return ob_fail(OB_WRONG,
                       "the weights are too coarse: the nodes' errors show that each is off by %.2g", noise);
    return OB_OK;
}

ob_status deposit_check(const deposit *d, bool scattered, const ob_answer *answer, double *max_error) {
    *max_error = 0;
    const ob_status last = check_grid(d, answer, DEPOSIT_GRID, max_error);
    if (last == OB_WRONG)
        return last;
    const ob_status all = check_grid(d, answer, DEPOSIT_HISTORY, max_error);
    if (all == OB_WRONG)
        return all;
    if (d->move == DEPOSIT_MOVING)
        OB_TRY(check_survivors(d, answer));
    if (scattered && answer->accuracy != OB_LOSSY)
        OB_TRY(check_noise(d, answer));
    return last != OB_OK ? last : all;
}
