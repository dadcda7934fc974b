// Several steps while the data is in cache. Each thread takes a band of rows, or strips of bands. They
// overlap by what the pass's steps reach, so threads never wait for each other within a pass.
#include "band.h"
#include "common.h"
#include "rows.h"

enum { LEAST_ROWS = 8, STRIP_COLUMNS = 1024 };
// A slab is further from the core than a strip's rings, which each step of a pass repays a little.
enum { SLAB_FLOATS_A_STEP = 32 * 1024, MOST_SLAB_STEPS = 4 };

static int64_t count_bands(const ob_run *run) {
    const stencil *s = run->problem;
    return ob_clamp(s->height / LEAST_ROWS, 1, run->threads);
}

static bool takes_slabs(const ob_run *run, int64_t depth) {
    const stencil *s = run->problem;
    return s->width <= STRIP_COLUMNS &&
           stencil_slab_floats(s, ob_pieces(s->height, count_bands(run)), depth) <=
               (size_t)ob_min(depth, MOST_SLAB_STEPS) * SLAB_FLOATS_A_STEP;
}

static int64_t most_depth(const ob_run *run) {
    const stencil *s = run->problem;
    if (count_bands(run) == 1 && takes_slabs(run, MOST_SLAB_STEPS))
        return INT32_MAX;
    if (s->shape == STENCIL_LINE)
        return STENCIL_RING_DEPTH;
    // Deep passes on thin bands would spend more on the overlap than they save.
    return ob_clamp(s->height / count_bands(run) / 6, 1, STENCIL_RING_DEPTH);
}

static size_t thread_floats(void) {
    return (size_t)ob_max((int64_t)stencil_ring_floats(), (int64_t)MOST_SLAB_STEPS * SLAB_FLOATS_A_STEP);
}

static ob_status prepare(ob_run *run) {
    return ob_scratch(run, (size_t)run->threads * thread_floats() * sizeof(float), &run->state);
}

static void make_pass(const ob_run *run, int64_t steps, int64_t pass, int thread) {
    const stencil *s = run->problem;
    const int64_t full_depth = most_depth(run);
    stencil_band band = {
        .s = s,
        .from = stencil_grid(run, pass),
        .to = stencil_grid(run, pass + 1),
        .depth = ob_min(full_depth, steps - pass * full_depth),
        .scratch = (float *)run->state + (size_t)thread * thread_floats(),
    };
    const bool streams = 2 * (size_t)(s->height * s->width) * sizeof(float) > ob_host_cache_bytes();
    // One step from memory gains nothing from the cache.
    if (band.depth == 1 && streams && s->height >= run->threads) {
        const ob_range rows = ob_share((size_t)s->height, thread, run->threads);
        for (size_t y = rows.begin; y < rows.end; y++)
            stencil_row(s, band.from, band.to, (int64_t)y, 0, s->width, true);
        ob_stream_fence();
        return;
    }
    // Narrow strips keep deep passes in the nearest caches; wide ones read memory better.
    const int64_t fewest_strips = ob_pieces(s->width, band.depth <= 2 ? STENCIL_RING_COLUMNS : STRIP_COLUMNS);
    const int64_t columns = ob_pieces(ob_pieces(s->width, fewest_strips), STENCIL_LANES) * STENCIL_LANES;
    const int64_t strips = ob_pieces(s->width, columns), bands = count_bands(run);
    const bool slabs = takes_slabs(run, band.depth);
    const ob_range mine = ob_share((size_t)(bands * strips), thread, run->threads);
    for (int64_t task = (int64_t)mine.begin; task < (int64_t)mine.end; task++) {
        const ob_range rows = ob_share((size_t)s->height, (int)(task / strips), (int)bands);
        band.top = (int64_t)rows.begin;
        band.bottom = (int64_t)rows.end;
        const int64_t left = task % strips * columns;
        if (slabs)
            stencil_advance_slab(&band);
        else
            stencil_advance_strip(&band, left, ob_min(columns, s->width - left), streams);
    }
    if (streams)
        ob_stream_fence();
}

static void make_passes(ob_thread *self, const void *argument) {
    const int64_t steps = *(const int64_t *)argument, passes = ob_pieces(steps, most_depth(self->run));
    for (int64_t pass = 0; pass < passes; pass++) {
        if (pass > 0)
            ob_barrier(self);
        make_pass(self->run, steps, pass, self->number);
    }
}

static ob_status fused(ob_run *run, int64_t steps) {
    ob_parallel(run, make_passes, &steps);
    stencil_passed(run, ob_pieces(steps, most_depth(run)));
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"fused", STENCIL_FUSED, fused, prepare, .solves = true}, {0}};
