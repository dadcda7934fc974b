// The plain CPU pass, a row at a time.
#ifndef STENCIL_ROWS_H
#define STENCIL_ROWS_H

#include "kernel.h"

enum { STENCIL_LANES = 16 }; // the columns that are computed at once

// Writes row `y` of `to`; with `streams`, through ob_stream_copy.
void stencil_row(const stencil *s, const float *from, float *to, int64_t y, bool streams);

// The `line` shape for `count` cells whose neighbours are all in memory, with no boundary.
void stencil_line_cells(const stencil *s, const float *in, float *out, int64_t count);

#endif
