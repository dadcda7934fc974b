// One step at the memory's limit: each thread does a patch of 4 columns with 16-byte accesses, and has all
// its loads in flight at once. Further threads of the same launch do the frame, a cell each.
#ifndef STENCIL_PATCH_H
#define STENCIL_PATCH_H

#include "common.h"
#include "frame.h"
#include "quads.h"

#include <offbench/launch_gpu.h>

// Patches lie in stacks, a warp on each, which share their halos in the first cache; the second would
// otherwise bind them.
enum { STENCIL_PATCH_ROWS = 4, STENCIL_PATCH_STACK = 4, STENCIL_PATCH_TEAM = 128 };

OB_INLINE int stencil_patch_rows(const stencil *s) {
    return s->shape == STENCIL_LINE ? 1 : STENCIL_PATCH_ROWS;
}

OB_INLINE int stencil_patch_stack(const stencil *s) {
    return s->shape == STENCIL_LINE ? 1 : STENCIL_PATCH_STACK;
}

OB_INLINE stencil_frame stencil_patch_frame(const stencil *s) {
    const int64_t top = stencil_reach_y(s->shape);
    const int64_t rows = (s->height - 2 * top) & -stencil_patch_rows(s); // a power of two
    return stencil_framed(s->height, s->width, top, 4, top + rows, (s->width - 2) & -4);
}

// The frame's threads come first, since they take longest, and fill whole teams.
OB_INLINE int64_t stencil_patch_frame_threads(stencil_frame f) {
    return ob_pieces(stencil_frame_count(f), STENCIL_PATCH_TEAM) * STENCIL_PATCH_TEAM;
}

// Patches are counted from column 0 and in whole warps, so that a warp's accesses fill whole cache lines.
OB_INLINE int64_t stencil_patches_across(stencil_frame f) {
    return ob_pieces(f.right / 4, 32) * 32;
}

OB_INLINE int64_t stencil_patch_threads(const stencil *s) {
    const stencil_frame f = stencil_patch_frame(s);
    const int64_t stacks_down = ob_pieces((f.bottom - f.top) / stencil_patch_rows(s), stencil_patch_stack(s));
    return stencil_patch_frame_threads(f) + stacks_down * stencil_patch_stack(s) * stencil_patches_across(f);
}

// `in` and `out` point at the patch's first cell.
OB_INLINE void stencil_diamond_patch(const stencil *s, const float *__restrict in, float *__restrict out,
                                     bool aligned) {
    enum { ROWS = STENCIL_PATCH_ROWS + 4 };
    ob_float4 middle[ROWS];
    OB_UNROLL
    for (int j = 0; j < ROWS; j++)
        middle[j] = stencil_load4(in + (j - 2) * s->width, aligned);
    stencil_sums sums = {{{0}}};
    ob_float4 done[ROWS];
    OB_UNROLL
    for (int j = 0; j < ROWS; j++) {
        const float *row = in + (j - 2) * s->width;
        const ob_float2 before = stencil_load2(row - 2, aligned), after = stencil_load2(row + 4, aligned);
        const ob_float4 left = {before.x, before.y, middle[j].x, middle[j].y};
        const ob_float4 right = {middle[j].z, middle[j].w, after.x, after.y};
        done[j] = stencil_feed(s->weights, &sums, left, right);
    }
    // No load may move ahead of a store, since pointers in a kernel's arguments aren't `restrict`.
    OB_UNROLL
    for (int j = 4; j < ROWS; j++)
        stencil_store4(out + (j - 4) * s->width, done[j], aligned);
}

OB_INLINE void stencil_line_patch(const stencil *s, const float *__restrict in, float *__restrict out,
                                  bool aligned) {
    const ob_float4 middle = stencil_load4(in, aligned);
    const float row[6] = {in[-1], middle.x, middle.y, middle.z, middle.w, in[4]};
    const float *w = s->weights;
    const ob_float4 done = {stencil_line(w, row + 1), stencil_line(w, row + 2), stencil_line(w, row + 3),
                            stencil_line(w, row + 4)};
    stencil_store4(out, done, aligned);
}

// The work of thread `i`.
OB_INLINE void stencil_patch(const stencil *s, const float *__restrict from, float *__restrict to, int64_t i,
                             bool aligned) {
    const stencil_frame f = stencil_patch_frame(s);
    const int64_t patch = i - stencil_patch_frame_threads(f);
    if (patch < 0) {
        if (i < stencil_frame_count(f)) {
            const stencil_place cell = stencil_frame_place(f, i);
            to[cell.y * s->width + cell.x] = stencil_cell(s, from, cell.y, cell.x);
        }
        return;
    }
    const int64_t stack = stencil_patch_stack(s), across = stencil_patches_across(f);
    const int64_t foot = stack == 1 ? patch : patch / (32 * STENCIL_PATCH_STACK) * 32 + patch % 32;
    const int64_t y = f.top + (foot / across * stack + (patch / 32 & (stack - 1))) * stencil_patch_rows(s);
    const int64_t x = foot % across * 4;
    if (y >= f.bottom || x < f.left || x >= f.right)
        return;
    const int64_t at = y * s->width + x;
    if (s->shape == STENCIL_LINE)
        stencil_line_patch(s, from + at, to + at, aligned);
    else
        stencil_diamond_patch(s, from + at, to + at, aligned);
}

// Unless it is told that eight teams will do, nvcc saves registers by waiting for one load after another.
OB_RANGE_KERNEL(aligned_patches, stencil_grids, STENCIL_PATCH_TEAM, 8)(const stencil_grids *g, int64_t i) {
    stencil_patch(&g->s, g->from, g->to, i, true);
}
OB_RANGE_KERNEL(unaligned_patches, stencil_grids, STENCIL_PATCH_TEAM, 8)(const stencil_grids *g, int64_t i) {
    stencil_patch(&g->s, g->from, g->to, i, false);
}

static ob_status stencil_launch_patches(ob_run *run, stencil_grids g) {
    return (g.s.width % 4 == 0 ? aligned_patches : unaligned_patches)(run, stencil_patch_threads(&g.s), g);
}

#endif
