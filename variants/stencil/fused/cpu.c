// Several steps while the data is in cache. The grid is cut into bands of rows and strips of columns. Their
// tiles overlap by what a pass's steps reach, so threads never wait for each other within a pass.
//
// Deeper passes move the grid less often and meet at fewer barriers, but compute more cells twice. The cut
// and the depth are those with the least estimated time.
#include "common.h"
#include "tile.h"

enum { LANES = STENCIL_LANES, WIDEST_TURNED = 32 };

// One step goes directly where the rows' ends and the boundary's rows are a small part. In cache, where a
// tile's copies cost little, that takes wider rows. Those that a step reads should fit the first-level
// cache; but memory delivers long rows faster, so then the second will do.
enum { DIRECT_COLUMNS_IN_CACHE = 512, DIRECT_REACHES = 8, MOST_DIRECT_COLUMNS = 8192 };

// Rough costs in cycles. Moving is into a tile and out again.
enum {
    LINE_CYCLES = 3,
    BARRIER_CYCLES_EACH = 300,
    MOVE_CYCLES = 8,
    STREAM_CYCLES = 24,
    MOVE_ROW_CYCLES = 16
};
enum { SHARED_ROW_CYCLES = 200 }; // where threads work side by side, and so pass cache lines to and fro

static const struct {
    int diamond, row,
        move; // a step of a vector; a step's further cost for each row; moving's for each vector
} layout_cycles[] = {
    [STENCIL_STRAIGHT] = {9, 8, 0}, [STENCIL_TURNED] = {9, 8, 24}, [STENCIL_LIFTED] = {6, 22, 10}};

typedef struct cut {
    stencil_layout layout;
    bool direct;
    int64_t bands, strips, passes;
} cut;

typedef struct fusion {
    float *scratch;
    int64_t steps; // that the cut is for
    cut cut;
} fusion;

// Others share the last-level cache, so the two grids are taken to fit only half of it.
static bool streams(const ob_run *run) {
    const stencil *s = run->problem;
    return 2 * (size_t)(s->height * s->width) * sizeof(float) > ob_host_cache_bytes() / 2;
}

static stencil_tile tile_of(const ob_run *run, cut c, int64_t band, int64_t strip) {
    const stencil_view view = stencil_view_of(run->problem, c.layout);
    const int64_t vectors = ob_pieces(view.width, LANES);
    const int64_t each = vectors / c.strips, extra = vectors % c.strips;
    const int64_t left = (strip * each + ob_min(strip, extra)) * LANES;
    const ob_range rows = ob_share((size_t)view.height, (int)band, (int)c.bands);
    return (stencil_tile){
        .s = run->problem,
        .layout = c.layout,
        .rows = {(int64_t)rows.begin, (int64_t)rows.end},
        .columns = {left, ob_min(left + (each + (strip < extra)) * LANES, view.width)},
    };
}

// From a tile in the middle. Of two, the first is the larger.
static double estimate_cycles(const ob_run *run, cut c, int64_t steps) {
    stencil_tile tile = tile_of(run, c, (c.bands - 1) / 2, (c.strips - 1) / 2);
    tile.depth = ob_pieces(steps, c.passes);
    double rows = 0, vectors = 0;
    stencil_measure_tile(&tile, &rows, &vectors);
    const double step =
        vectors * (tile.s->shape == STENCIL_LINE ? LINE_CYCLES : layout_cycles[c.layout].diamond) +
        layout_cycles[c.layout].row;
    const double move =
        vectors * ((streams(run) ? STREAM_CYCLES : MOVE_CYCLES) + layout_cycles[c.layout].move) +
        MOVE_ROW_CYCLES + (c.bands < run->threads && c.strips > 1 ? SHARED_ROW_CYCLES : 0);
    const double tiles = (double)ob_pieces(c.bands * c.strips, run->threads);
    const double loaded =
        rows + (c.bands > 1) * (double)(tile.depth + 1) * (double)stencil_reach_y(tile.s->shape);
    return tiles * (rows * (double)steps * step + loaded * (double)c.passes * move) +
           (run->threads > 1 ? (double)c.passes * BARRIER_CYCLES_EACH * run->threads : 0);
}

static bool goes_directly(const ob_run *run, int64_t steps) {
    const stencil *s = run->problem;
    return steps == 1 && s->height >= DIRECT_REACHES * stencil_reach_y(s->shape) &&
           s->width >= (streams(run) ? STENCIL_DIRECT_COLUMNS : DIRECT_COLUMNS_IN_CACHE);
}

// The fewest that are narrow enough, and that the threads of a band can share evenly.
static int64_t count_strips(const ob_run *run, cut c) {
    const stencil_view view = stencil_view_of(run->problem, c.layout);
    const bool thin = (view.height <= 2 && c.bands == 1) || view.reach_down == 0;
    const int64_t widest = c.direct && streams(run) ? MOST_DIRECT_COLUMNS : (1 + thin) * STENCIL_TILE_COLUMNS;
    const int64_t abreast = run->threads / c.bands;
    return ob_min(ob_pieces(ob_pieces(view.width, widest), abreast) * abreast,
                  c.direct ? ob_max(view.width / (STENCIL_DIRECT_COLUMNS + LANES), 1)
                           : ob_pieces(view.width, LANES));
}

static cut choose_cut(const ob_run *run, int64_t steps) {
    const stencil *s = run->problem;
    const int64_t deepest = ob_min(steps, STENCIL_TILE_REACH / stencil_reach_x(s->shape));
    cut best = {0};
    double least = INFINITY;
    for (stencil_layout layout = STENCIL_STRAIGHT; layout <= STENCIL_LIFTED; layout++) {
        if ((layout == STENCIL_TURNED && s->width > WIDEST_TURNED) ||
            (layout == STENCIL_LIFTED && (s->shape == STENCIL_LINE || steps == 1)))
            continue;
        cut c = {layout, goes_directly(run, steps)};
        for (c.bands = 1; c.bands <= ob_min(run->threads, stencil_view_of(s, layout).height); c.bands++) {
            c.strips = count_strips(run, c);
            for (int64_t depth = 1; depth <= deepest; depth++) {
                c.passes = ob_pieces(steps, depth);
                const double cycles = estimate_cycles(run, c, steps);
                if (cycles < least)
                    least = cycles, best = c;
            }
        }
    }
    return best;
}

static void make_passes(ob_thread *self, const void *argument) {
    const ob_run *run = self->run;
    const fusion f = *(const fusion *)argument;
    const ob_range mine = ob_own_share(self, f.cut.bands * f.cut.strips);
    const bool streaming = streams(run);
    for (int64_t pass = 0; pass < f.cut.passes; pass++) {
        if (pass > 0)
            ob_barrier(self);
        for (int64_t number = (int64_t)mine.begin; number < (int64_t)mine.end; number++) {
            stencil_tile tile = tile_of(run, f.cut, number / f.cut.strips, number % f.cut.strips);
            tile.from = stencil_grid(run, pass);
            tile.to = stencil_grid(run, pass + 1);
            tile.streams = streaming;
            tile.depth = f.steps / f.cut.passes + (pass < f.steps % f.cut.passes);
            tile.scratch = f.scratch + (size_t)self->number * STENCIL_SCRATCH_FLOATS;
            (f.cut.direct ? stencil_advance_directly : stencil_advance_tile)(&tile);
        }
        if (streaming)
            ob_stream_fence();
    }
}

// Guarded memory is aligned to 16 bytes only.
static ob_status prepare(ob_run *run) {
    const size_t floats = (size_t)run->threads * STENCIL_SCRATCH_FLOATS + LANES;
    OB_TRY(ob_scratch(run, sizeof(fusion) + floats * sizeof(float), &run->state));
    float *after = (float *)((fusion *)run->state + 1);
    *(fusion *)run->state = (fusion){.scratch = after + (0 - (uintptr_t)after) / sizeof(float) % LANES};
    return OB_OK;
}

static ob_status fused(ob_run *run, int64_t steps) {
    fusion *f = run->state;
    if (f->steps != steps)
        *f = (fusion){f->scratch, steps, choose_cut(run, steps)};
    ob_parallel(run, make_passes, f);
    stencil_passed(run, f->cut.passes);
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"fused", STENCIL_FUSED, fused, prepare, .solves = true}, {0}};
