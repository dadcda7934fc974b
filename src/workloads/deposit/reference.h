// What the steps should give, in float64 and one particle at a time.
#ifndef DEPOSIT_REFERENCE_H
#define DEPOSIT_REFERENCE_H

#include "kernel.h"

#include <offbench/status.h>

// A set of particles, whatever their order: how many, and the sum of a 128-bit hash of each.
typedef struct deposit_census {
    uint64_t count, hash[2];
} deposit_census;

// For the grid and the history, by their buffers' numbers.
typedef struct deposit_expected {
    double charge[2];
    double near[2]; // particles in the cells that touch the node
} deposit_expected;

typedef struct deposit_reference {
    deposit_census survivors;
    deposit_expected nodes[];
} deposit_reference;

void deposit_census_add(deposit_census *census, deposit_particle particle);

// Atomic, so that each thread can add its part.
void deposit_census_merge(deposit_census *whole, const deposit_census *part);

size_t deposit_reference_bytes(const deposit *d);

// The most that deposit_compute_reference allocates.
size_t deposit_reference_work_bytes(const deposit *d);

ob_status deposit_compute_reference(const deposit *d, void *const *input, int64_t steps,
                                    deposit_reference *reference);

#endif
