// One visit to a tile on the CPU, where a tile is rows of one vector each: 14 cells, and one of the halo at
// each end.
#ifndef FRONTIER_ROWS_H
#define FRONTIER_ROWS_H

#include "tiling.h"

enum { FRONTIER_VECTOR = 16, FRONTIER_MOST_ROWS = 192 };

// Vectors lie along axis 0, which is never a thin one if there is a choice.
frontier_tiling frontier_cut(const frontier *f);

typedef uint32_t frontier_row __attribute__((vector_size(4 * FRONTIER_VECTOR), aligned(4 * FRONTIER_VECTOR)));

// A thread's own, zeroed before its first visit. Round the halo's rows lie rows that stay 0.
typedef struct frontier_workspace {
    frontier_row keys[FRONTIER_MOST_ROWS], levels[FRONTIER_MOST_ROWS];
    frontier_row loaded[FRONTIER_MOST_ROWS]; // the keys before the visit
} frontier_workspace;

typedef struct frontier_visit {
    uint32_t tile, next; // the next is fetched meanwhile
    uint64_t offer;      // that woke the tile
    // The result: what it offers the tiles round it and itself, by the moves' numbers, or FRONTIER_NO_OFFER.
    uint64_t offers[FRONTIER_MOVES];
} frontier_visit;

void frontier_visit_rows(const frontier_tiling *t, const frontier_data *d, frontier_workspace *w,
                         frontier_visit *visit);

#endif
