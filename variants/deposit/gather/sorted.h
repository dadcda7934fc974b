// A counting sort of the positions by cell, after which each node sums its four cells by itself.
// Cells are numbered like their first corners, and lie in any order, so no prefix sum is needed.
#ifndef DEPOSIT_SORTED_H
#define DEPOSIT_SORTED_H

#include "common.h"

typedef struct __attribute__((aligned(8))) deposit_cell {
    uint32_t first, count;
} deposit_cell;

typedef struct deposit_sort_tallies {
    uint32_t placed, pieces;
} deposit_sort_tallies;

typedef struct deposit_sorted {
    deposit_data data;
    ob_float2 *positions;
    deposit_cell *cells;
    uint32_t *counts; // for each cell, and on the CPU for each thread
    deposit_sort_tallies *tallies;
} deposit_sorted;

static inline ob_status deposit_sorted_open(ob_run *run, size_t state_bytes, int counters, int copies) {
    OB_TRY(deposit_fits_32_bits((const deposit *)run->problem));
    OB_TRY(deposit_open(run, state_bytes, copies));
    deposit_sorted *s = (deposit_sorted *)run->state;
    const size_t cells = (size_t)deposit_nodes(&s->data.d);
    OB_TRY(deposit_allocate(run, (size_t)s->data.d.capacity, sizeof(ob_float2), (void *)&s->positions));
    OB_TRY(deposit_allocate(run, cells, sizeof(deposit_cell), (void *)&s->cells));
    OB_TRY(deposit_allocate(run, cells * (size_t)counters, sizeof(uint32_t), (void *)&s->counts));
    return deposit_allocate(run, 1, sizeof(deposit_sort_tallies), (void *)&s->tallies);
}

#endif
