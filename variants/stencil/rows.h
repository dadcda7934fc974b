// The CPU's inner loops, along a row.
#ifndef STENCIL_ROWS_H
#define STENCIL_ROWS_H

#include "kernel.h"

enum { STENCIL_LANES = 16 }; // the columns that are computed at once

// Writes the columns from `left` to just before `right` in row `y` of `to`.
void stencil_row(const stencil *s, const float *from, float *to, int64_t y, int64_t left, int64_t right);

// `plain` shares out stretches of rows, so that a grid of one row keeps all threads busy too.
enum { STENCIL_STRETCH = 8192 };

static inline int64_t stencil_stretches(const stencil *s) {
    return s->height * ob_pieces(s->width, STENCIL_STRETCH);
}

static inline void stencil_stretch(const stencil *s, const float *from, float *to, int64_t number) {
    const int64_t across = ob_pieces(s->width, STENCIL_STRETCH), y = across == 1 ? number : number / across;
    const int64_t left = (number - y * across) * STENCIL_STRETCH;
    stencil_row(s, from, to, y, left, ob_min(left + STENCIL_STRETCH, s->width));
}

#endif
