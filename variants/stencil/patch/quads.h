// Four neighbouring columns in one thread's registers, fed a row at a time.
#ifndef STENCIL_QUADS_H
#define STENCIL_QUADS_H

#include "kernel.h"

// Rows are 16-byte aligned, and so allow one access for four cells, when the width is a multiple of 4.
OB_INLINE ob_float4 stencil_load4(const float *cells, bool aligned) {
    if (aligned) {
        const ob_vector4 v = *(const ob_vector4 *)cells;
        const ob_float4 quad = {v.x, v.y, v.z, v.w};
        return quad;
    }
    const ob_float4 quad = {cells[0], cells[1], cells[2], cells[3]};
    return quad;
}

OB_INLINE ob_float2 stencil_load2(const float *cells, bool aligned) {
    if (aligned) {
        const ob_vector2 v = *(const ob_vector2 *)cells;
        const ob_float2 pair = {v.x, v.y};
        return pair;
    }
    const ob_float2 pair = {cells[0], cells[1]};
    return pair;
}

OB_INLINE void stencil_store4(float *cells, ob_float4 quad, bool aligned) {
    if (aligned)
        ob_store4(cells, quad);
    else
        cells[0] = quad.x, cells[1] = quad.y, cells[2] = quad.z, cells[3] = quad.w;
}

// The unfinished sums of four rows: sums[0] has had one row of taps, sums[3] four.
typedef struct stencil_sums {
    float sums[4][4];
} stencil_sums;

// Takes eight cells of the next row, and finishes the middle four of the row two above. Rows arrive in the
// order of the taps, so each sum is added up as the definition says, and no row needs keeping.
OB_INLINE ob_float4 stencil_feed(const float *w, stencil_sums *p, ob_float4 left, ob_float4 right) {
    const float row[8] = {left.x, left.y, left.z, left.w, right.x, right.y, right.z, right.w};
    float done[4];
    OB_UNROLL
    for (int i = 0; i < 4; i++) {
        const float *centre = row + 2 + i;
        done[i] = fmaf(w[12], *centre, p->sums[3][i]);
        p->sums[3][i] = stencil_add_row(p->sums[2][i], w + 9, centre, 1);
        p->sums[2][i] = stencil_add_row(p->sums[1][i], w + 4, centre, 2);
        p->sums[1][i] = stencil_add_row(p->sums[0][i], w + 1, centre, 1);
        p->sums[0][i] = w[0] * *centre;
    }
    const ob_float4 finished = {done[0], done[1], done[2], done[3]};
    return finished;
}

#endif
