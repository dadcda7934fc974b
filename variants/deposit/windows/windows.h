// The particles are sorted into rectangular bins now and then. In between they stay in their slots, and a
// team sums a bin's charge in a window of the grid in team memory, which grows as they drift. A stray, which
// has left its window, adds to the global grid. When strays have cost as much as a sort would, there is one.
//
// The slots hold the binned particles first, a segment for each bin. The loose ones follow: those whose bin
// has too few to repay a window, those outside all bins, and those born since the sort.
#ifndef DEPOSIT_WINDOWS_H
#define DEPOSIT_WINDOWS_H

#include "grid_gpu.h"

enum { DEPOSIT_WINDOW_TEAM = 512, DEPOSIT_WINDOW_TEAMS_EACH = 2 };
enum { DEPOSIT_WINDOW_WORDS = 11600 }; // with the rest, within the 48 KiB that both backends can have

// A rectangle of cells.
typedef struct __attribute__((aligned(16))) deposit_cells {
    int left, bottom, width, height;
} deposit_cells;

// What the last sort found and did.
typedef struct deposit_order {
    deposit_cells bin;    // the first; the others lie to its right and above
    int64_t step;         // that it came before
    uint32_t binned, end; // slots
    float speed;          // about the largest component of a velocity
    int most_margin;      // that a window has room for round its bin
    int side;             // of the two copies of the particles, the one in use
} deposit_order;

typedef struct __attribute__((aligned(16))) deposit_segment {
    uint32_t begin, end; // slots
    int left, bottom;    // of its bin
} deposit_segment;

// Where one team's share of the binned slots begins.
typedef struct __attribute__((aligned(8))) deposit_cut {
    uint32_t slot, segment;
} deposit_cut;

// In the device's memory. Of the arrays of bins, the entry after the last bin's is for all outside them.
typedef struct deposit_books {
    deposit_order order;
    uint64_t strays[4]; // from the sort up to each of the last steps, by the step's number modulo 4
    uint64_t allotted;  // segments in the upper half, and their slots in the lower
    uint32_t loose;
    uint32_t counts[DEPOSIT_WINDOW_WORDS], starts[DEPOSIT_WINDOW_WORDS];
    deposit_segment segments[DEPOSIT_WINDOW_WORDS];
} deposit_books;

typedef struct deposit_windows {
    deposit_data data; // steps take turns with its two copies of the charge
    ob_float2 *spare_positions, *spare_velocities;
    deposit_books *books;
    deposit_cut *cuts; // one more than the shares
    int shares;        // one for each team, if all run at once
    int64_t step, end; // the steps of this launch
} deposit_windows;

// The share that a team is working on, kept so that a step needn't wait for it.
typedef struct deposit_share {
    int number;                 // -1 for none
    uint32_t begin, end;        // binned slots
    uint32_t segment, segments; // the first that they lie in, and how many
    deposit_segment first;
} deposit_share;

// What a sample of the particles spans.
typedef struct deposit_extent {
    float left, bottom, right, top, speed;
} deposit_extent;

// The problem is read from here, or compilers would work out much of it before the steps, and spill that.
typedef struct deposit_window_memory {
    deposit d;
    deposit_order order;
    deposit_share share;
    uint32_t words[DEPOSIT_WINDOW_WORDS]; // all 0 between uses
    deposit_extent extents[OB_TEAM_PARTIALS];
    uint32_t strays; // in this step
    bool sorts;      // before the next
} deposit_window_memory;

typedef struct deposit_arrays {
    ob_float2 *positions, *velocities;
} deposit_arrays;

OB_INLINE deposit_arrays deposit_side(const deposit_windows *w, int side) {
    const deposit_arrays arrays = {side ? w->spare_positions : w->data.positions,
                                   side ? w->spare_velocities : w->data.velocities};
    return arrays;
}

// The slots in use before `step`. A sort drops the particles that are gone.
OB_INLINE uint32_t deposit_slots_before(const deposit_windows *w, const deposit_order *order, int64_t step) {
    return order->end + (uint32_t)((step - order->step) * w->data.d.births);
}

// Where part `part` of `parts` begins. The parts are whole warps long, and so the last ones may be empty.
OB_INLINE uint32_t deposit_part_begin(uint32_t count, int part, int parts) {
    const uint32_t begin = (count / (uint32_t)parts / 32 + 1) * 32 * (uint32_t)part;
    return begin < count ? begin : count;
}

// A window's cells along an axis of `nodes`.
OB_INLINE int deposit_window_side(int bin_side, int margin, int nodes) {
    return bin_side + 2 * margin < nodes ? bin_side + 2 * margin : nodes;
}

OB_INLINE void deposit_clear_words(uint32_t *words, int count, ob_team team) {
    for (int word = team.thread; word < count; word += team.threads)
        words[word] = 0;
    ob_team_barrier();
}

#endif
