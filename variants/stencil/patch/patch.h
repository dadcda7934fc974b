// One step at the memory's limit: each thread does a patch of 4 columns with 16-byte accesses, and has all
// its loads in flight at once. Further threads of the same launch do the frame round the patches, a cell
// each.
//
// Unless the width is a multiple of 4, rows differ in their alignment. So each row of a patch lies up to
// three cells further left, where its quads are aligned.
#ifndef STENCIL_PATCH_H
#define STENCIL_PATCH_H

#include "common.h"
#include "quads.h"

#include <offbench/launch_gpu.h>

// A team's warps lie above one another, and share their halos in the first cache; the second would otherwise
// bind them. The line has no halo, and a patch of one row.
enum { STENCIL_PATCH_ROWS = 4, STENCIL_PATCH_TEAM = 128, STENCIL_PATCH_STACK = STENCIL_PATCH_TEAM / 32 };

typedef struct stencil_patches {
    stencil_grids g;
    int64_t top, bottom, left, right; // what the patches cover, before rows are moved left
    int64_t frame_cells;
    int frame_teams;   // which come first, since they take longest
    ob_divisor across; // teams side by side
} stencil_patches;

// How far left row `y` lies.
OB_INLINE int stencil_skew(int64_t y, int64_t width) {
    return (int)(y & 3) * (int)(width & 3) & 3;
}

// Cell `i` of the frame: the rows above and below the patches, then what lies beside them.
OB_INLINE void stencil_frame_cell(const stencil_patches *p, int64_t i) {
    const stencil *s = &p->g.s;
    const int64_t rows = p->bottom - p->top, columns = p->right - p->left;
    const int64_t in_whole_rows = (s->height - rows) * s->width;
    const bool beside = i >= in_whole_rows;
    const int64_t index = beside ? i - in_whole_rows : i, pitch = beside ? s->width - columns : s->width;
    int64_t y = index / pitch, x = index % pitch;
    if (beside) {
        y += p->top;
        x += x < p->left - stencil_skew(y, s->width) ? 0 : columns;
    } else {
        y += y < p->top ? 0 : rows;
    }
    p->g.to[y * s->width + x] = stencil_cell(s, p->g.from, y, x);
}

// How many cells to load on one `side` (-1 or 1) of the quad in row `j` of a patch's input: 0, 2 or 4.
OB_INLINE int stencil_patch_margin(int j, int side, int remainder) {
    int most = 0;
    OB_UNROLL
    for (int row = 2; row < 2 + STENCIL_PATCH_ROWS; row++) {
        const int reach = 2 - (row > j ? row - j : j - row);
        const int cells = reach + side * (stencil_skew(j, remainder) - stencil_skew(row, remainder));
        most = reach >= 0 && cells > most ? cells : most;
    }
    return (most + 1) & -2;
}

// `in` and `out` point two rows above the patch, at a row whose number is a multiple of 4. `remainder` is
// the width's, and a constant.
OB_INLINE void stencil_diamond_patch(const stencil *s, const float *in, float *out, int remainder) {
    enum { ROWS = STENCIL_PATCH_ROWS + 4, PITCH = 16, FIRST = 8 };
    float near[ROWS * PITCH], done[STENCIL_PATCH_ROWS][4];
    OB_UNROLL
    for (int j = 0; j < ROWS; j++) {
        const int skew = stencil_skew(j, remainder);
        stencil_load(&near[j * PITCH + FIRST - skew], in + j * s->width - skew, 4);
    }
    OB_UNROLL
    for (int j = 0; j < ROWS; j++) {
        const int skew = stencil_skew(j, remainder), before = stencil_patch_margin(j, -1, remainder);
        float *values = &near[j * PITCH + FIRST - skew];
        const float *cells = in + j * s->width - skew;
        stencil_load(values - before, cells - before, before);
        stencil_load(values + 4, cells + 4, stencil_patch_margin(j, 1, remainder));
        OB_UNROLL
        for (int i = 0; i < 4; i++)
            if (j >= 4)
                done[j - 4][i] =
                    stencil_at(STENCIL_DIAMOND, s->weights,
                               &near[(j - 2) * PITCH + FIRST - stencil_skew(j - 2, remainder) + i], PITCH);
    }
    // No load may move ahead of a store, since pointers in a kernel's arguments aren't `restrict`.
    OB_UNROLL
    for (int j = 2; j < 2 + STENCIL_PATCH_ROWS; j++)
        stencil_store_quad(out + j * s->width - stencil_skew(j, remainder), done[j - 2]);
}

OB_INLINE void stencil_line_patch(const stencil *s, const float *in, float *out) {
    float near[6], done[4];
    stencil_load(near + 1, in, 4);
    near[0] = in[-1], near[5] = in[4];
    OB_UNROLL
    for (int i = 0; i < 4; i++)
        done[i] = stencil_line(s->weights, near + 1 + i);
    stencil_store_quad(out, done);
}

// Patches are counted from column 0, so that a warp's accesses fill whole cache lines if the rows do.
OB_INLINE void stencil_patch(const stencil_patches *p, int team, int lane, stencil_shape shape,
                             int remainder) {
    const stencil *s = &p->g.s;
    if (team < p->frame_teams) {
        const int64_t i = (int64_t)team * STENCIL_PATCH_TEAM + lane;
        if (i < p->frame_cells)
            stencil_frame_cell(p, i);
        return;
    }
    const uint32_t number = (uint32_t)(team - p->frame_teams), down = ob_divide(number, p->across);
    const int64_t across = number - down * p->across.value;
    const bool line = shape == STENCIL_LINE;
    const int64_t y = line ? down : ((int64_t)down * STENCIL_PATCH_STACK + lane / 32) * STENCIL_PATCH_ROWS;
    const int64_t x = 4 * (line ? across * STENCIL_PATCH_TEAM + lane : across * 32 + lane % 32);
    if (p->top + y >= p->bottom || x < p->left || x >= p->right)
        return;
    const int64_t at = y * s->width + x - (line ? stencil_skew(y, s->width) : 0);
    if (line)
        stencil_line_patch(s, stencil_global(p->g.from) + at, stencil_global(p->g.to) + at);
    else
        stencil_diamond_patch(s, stencil_global(p->g.from) + at, stencil_global(p->g.to) + at, remainder);
}

// Unless it is told that eight teams will do, nvcc saves registers by waiting for one load after another.
#define STENCIL_PATCH_KERNEL(name, shape, remainder)                                                         \
    OB_TEAM_KERNEL(name, stencil_patches, char, STENCIL_PATCH_TEAM, 8)                                       \
    (const stencil_patches *p, ob_team team, OB_NO_MEMORY) {                                                 \
        OB_EACH_LANE(lane, team, STENCIL_PATCH_TEAM)                                                         \
            stencil_patch(p, team.number, lane, shape, remainder);                                           \
    }
STENCIL_PATCH_KERNEL(line_patches, STENCIL_LINE, 0)
STENCIL_PATCH_KERNEL(diamond_patches0, STENCIL_DIAMOND, 0)
STENCIL_PATCH_KERNEL(diamond_patches1, STENCIL_DIAMOND, 1)
STENCIL_PATCH_KERNEL(diamond_patches2, STENCIL_DIAMOND, 2)
STENCIL_PATCH_KERNEL(diamond_patches3, STENCIL_DIAMOND, 3)

// A grid that is too thin for patches is all frame.
static inline stencil_patches stencil_lay_patches(stencil_grids g) {
    const bool line = g.s.shape == STENCIL_LINE;
    const int64_t top = stencil_reach_y(g.s.shape), left = g.s.width % 4 ? 8 : 4,
                  right = (g.s.width - 4) & -4;
    const int64_t rows = line ? g.s.height : (g.s.height - 2 * top) & -STENCIL_PATCH_ROWS;
    stencil_patches p = {g};
    if (rows > 0 && right > left) {
        p.top = top, p.bottom = top + rows, p.left = left, p.right = right;
        p.across = ob_divisor_of((uint32_t)ob_pieces(right / 4, line ? STENCIL_PATCH_TEAM : 32));
    }
    p.frame_cells = g.s.height * g.s.width - (p.bottom - p.top) * (p.right - p.left);
    p.frame_teams = (int)ob_pieces(p.frame_cells, STENCIL_PATCH_TEAM);
    return p;
}

static ob_status stencil_launch_patches(ob_run *run, stencil_grids g) {
    static ob_status (*const diamond_patches[])(ob_run *, int64_t, stencil_patches) = {
        diamond_patches0, diamond_patches1, diamond_patches2, diamond_patches3};
    const stencil_patches p = stencil_lay_patches(g);
    const bool line = g.s.shape == STENCIL_LINE;
    const int64_t down = ob_pieces(p.bottom - p.top, line ? 1 : STENCIL_PATCH_ROWS * STENCIL_PATCH_STACK);
    return (line ? line_patches : diamond_patches[g.s.width % 4])(run, p.frame_teams + down * p.across.value,
                                                                  p);
}

#endif
