// The plain CPU pass, a row at a time.
#ifndef STENCIL_ROWS_H
#define STENCIL_ROWS_H

#include "kernel.h"

// Writes row `y` of `to`; with `streams`, through ob_stream_copy.
void stencil_row(const stencil *s, const float *from, float *to, int64_t y, bool streams);

#endif
