// Several steps of the diamond in registers, away from the edges; and how `fused` divides its work.
//
// A team goes down a strip of the grid, four columns a lane. A row that enters step 1 finishes a row of it,
// which enters step 2, and so on. Each step needs eight columns: the lane's own and, through team memory,
// the next lane's. So a lane's columns move right by two each step, and each step loses the last lane.
#ifndef STENCIL_STRIP_H
#define STENCIL_STRIP_H

#include "patch/quads.h"
#include "window.h"

enum {
    STENCIL_STRIP_TEAM = 128,
    STENCIL_STRIP_DEPTH = 6, // the most, and even; each step holds 16 registers
    STENCIL_STRIP_AHEAD = 2, // rows being loaded
    // How many rows further on cuda prefetches into the cache, which takes no registers.
    STENCIL_STRIP_PREFETCH = 6,
    STENCIL_STRIPS_RESIDENT = 3,                       // teams that a multiprocessor's registers are to hold
    STENCIL_STRIPS_EACH = 2 * STENCIL_STRIPS_RESIDENT, // for each multiprocessor, in full waves
};

typedef struct stencil_pass {
    int depth;             // steps; a single one goes to the patch kernel
    int strips;            // in all; 0 if windows do the whole grid
    int across, rows;      // strips side by side, and the rows that each writes
    int64_t bottom, right; // where the strips' rectangle ends; it starts after one window's core
} stencil_pass;

// Strips are as long as they can be while they still fill the GPU, since each begins with rows that
// only fill the sums. A small grid can't fill it, and is quicker with one launch a pass.
static inline stencil_pass stencil_plan_pass(const stencil *s, int64_t steps, int multiprocessors) {
    const stencil_frame cores = stencil_window_frame(s, true);
    const int64_t core = stencil_core_rows(STENCIL_DIAMOND);
    stencil_pass pass = {(int)ob_min(steps, STENCIL_WINDOW_HALO / stencil_reach_x(s->shape))};
    if (s->shape == STENCIL_LINE || s->height * s->width < 1000000 || cores.bottom == 0 || steps == 1)
        return pass;
    pass.depth = (int)ob_min(steps / 2 * 2, STENCIL_STRIP_DEPTH);
    pass.bottom = cores.bottom * core;
    pass.right = cores.right * core;
    pass.across = (int)ob_pieces(pass.right - core, (int64_t)4 * (STENCIL_STRIP_TEAM - pass.depth));
    const int64_t down = ob_max(multiprocessors * STENCIL_STRIPS_EACH / pass.across, 1);
    pass.rows = (int)ob_clamp(ob_pieces(pass.bottom - core, down), 16, 1 << 30);
    pass.strips = pass.across * (int)ob_pieces(pass.bottom - core, pass.rows);
    return pass;
}

typedef struct stencil_lane {
    const float *in; // the next row to load
    float *out;      // where the row that is finished next goes; valid from row 4 * depth on
    bool writes;
    ob_float4 ahead[STENCIL_STRIP_AHEAD];
    stencil_sums steps[STENCIL_STRIP_DEPTH];
} stencil_lane;

OB_INLINE int64_t stencil_strip_top(const stencil_pass *pass, int strip) {
    return stencil_core_rows(STENCIL_DIAMOND) + (int64_t)(strip / pass->across) * pass->rows;
}

// How many rows a strip takes in.
OB_INLINE int stencil_strip_rows(const stencil_pass *pass, int strip) {
    return (int)ob_min(pass->rows, pass->bottom - stencil_strip_top(pass, strip)) + 4 * pass->depth;
}

OB_INLINE void stencil_lane_start(stencil_lane *l, const stencil *s, const float *from, float *to,
                                  const stencil_pass *pass, int strip, int lane, int depth, bool aligned) {
    const int64_t y = stencil_strip_top(pass, strip), halo = (int64_t)2 * depth;
    const int64_t x = stencil_core_columns(STENCIL_DIAMOND) +
                      4 * ((int64_t)(strip % pass->across) * (STENCIL_STRIP_TEAM - depth) + lane);
    // A lane beyond the rectangle's halo loads what it can; nothing that is written depends on it.
    l->in = from + (y - halo) * s->width + ob_min(x - halo, pass->right + halo);
    l->out = to + (y - 2 * halo) * s->width + x;
    l->writes = lane < STENCIL_STRIP_TEAM - depth && x < pass->right;
    OB_UNROLL
    for (int i = 0; i < STENCIL_STRIP_AHEAD; i++, l->in += s->width)
        l->ahead[i] = stencil_load4(l->in, aligned);
    OB_UNROLL
    for (int step = 0; step < depth; step++) {
        const stencil_sums empty = {{{0}}};
        l->steps[step] = empty;
    }
}

// The next row's four cells. `slot` goes round the rows being loaded.
OB_INLINE ob_float4 stencil_lane_take(stencil_lane *l, const stencil *s, int slot, bool aligned) {
    const ob_float4 quad = l->ahead[slot];
    l->ahead[slot] = stencil_load4(l->in, aligned);
#ifdef OB_IN_CUDA // this gains nvcc's kernel 4%, and costs Clang's 2%
    __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(l->in + STENCIL_STRIP_PREFETCH * s->width));
#endif
    l->in += s->width;
    return quad;
}

// One step on a lane's four cells and the next lane's. Clang would put sums off until later rows, and then
// has to copy registers at the end of each turn of the loop.
OB_INLINE ob_float4 stencil_lane_step(stencil_sums *sums, const stencil *s, ob_float4 quad, ob_float4 next) {
    const ob_float4 fed = stencil_feed(s->weights, sums, quad, next);
    OB_UNROLL
    for (int i = 0; i < 16; i++)
        sums->sums[i / 4][i % 4] = ob_here(sums->sums[i / 4][i % 4]);
    const ob_float4 done = {ob_here(fed.x), ob_here(fed.y), ob_here(fed.z), ob_here(fed.w)};
    return done;
}

OB_INLINE void stencil_lane_give(stencil_lane *l, const stencil *s, ob_float4 quad, bool valid,
                                 bool aligned) {
    if (valid && l->writes)
        stencil_store4(l->out, quad, aligned);
    l->out += s->width;
}

#endif
