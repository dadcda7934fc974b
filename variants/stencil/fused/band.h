// A thread's rows in one fused CPU pass, and the two ways to advance them.
#ifndef STENCIL_BAND_H
#define STENCIL_BAND_H

#include "kernel.h"

enum { STENCIL_BLOCK = 4 }; // the rows that are computed at once

typedef struct stencil_band {
    const stencil *s;
    const float *from;
    float *to;
    int64_t top, bottom; // the rows to write
    int64_t depth;       // how many steps
    float *scratch;      // the thread's own
} stencil_band;

// For a band that fits the cache: all of it, a step at a time. The scratch that takes, and the work.
size_t stencil_slab_floats(const stencil *s, int64_t rows, int64_t depth);
void stencil_advance_slab(const stencil_band *band);

// For any band: a strip of its columns, with all the steps under way at once. With `streams`, results go
// through ob_stream_copy.
enum { STENCIL_RING_DEPTH = 8, STENCIL_RING_COLUMNS = 4096 }; // at most
size_t stencil_ring_floats(void);
void stencil_advance_strip(const stencil_band *band, int64_t left, int64_t columns, bool streams);

#endif
