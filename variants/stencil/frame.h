// The fast GPU kernels cover a rectangle that keeps clear of the grid's edges. A slower, general kernel does
// the frame round it.
#ifndef STENCIL_FRAME_H
#define STENCIL_FRAME_H

#include "kernel.h"

typedef struct stencil_place {
    int64_t y, x;
} stencil_place;

// In cells or in tiles. The rectangle runs from (top, left) to just before (bottom, right).
typedef struct stencil_frame {
    int64_t down, across;
    int64_t top, left, bottom, right;
} stencil_frame;

// A frame with an empty rectangle is all frame.
OB_INLINE stencil_frame stencil_framed(int64_t down, int64_t across, int64_t top, int64_t left,
                                       int64_t bottom, int64_t right) {
    const stencil_frame whole = {down, across, 0, 0, 0, 0};
    const stencil_frame framed = {down, across, top, left, bottom, right};
    return bottom > top && right > left ? framed : whole;
}

OB_INLINE int64_t stencil_frame_count(stencil_frame f) {
    return f.down * f.across - (f.bottom - f.top) * (f.right - f.left);
}

// Number `i` of the frame: the rows above and below the rectangle, then what lies beside it.
OB_INLINE stencil_place stencil_frame_place(stencil_frame f, int64_t i) {
    const int64_t height = f.bottom - f.top, width = f.right - f.left;
    const int64_t whole_rows = (f.down - height) * f.across;
    const bool beside = i >= whole_rows;
    const int64_t index = beside ? i - whole_rows : i, pitch = beside ? f.across - width : f.across;
    stencil_place place = {index / pitch, index % pitch};
    if (beside) {
        place.y += f.top;
        place.x += place.x < f.left ? 0 : width;
    } else {
        place.y += place.y < f.top ? 0 : height;
    }
    return place;
}

#endif
