// The tiles of the CPU's `fused`, in cuts that `check` would need many threads or a huge grid to reach.
#include "fused/tile.h"

#include <offbench/random.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

// It needs the standard headers first.
#include <cmocka.h>

enum { LANES = STENCIL_LANES, CASES = 400, MOST_UPDATES = 100000, UNTOUCHED = -1 };

static uint64_t draws;

// Small numbers are as likely as large ones.
static int64_t draw(int64_t low, int64_t high) {
    const ob_random random = ob_random_at(1, 0, draws++);
    return low + (int64_t)((random.bits[0] % (uint64_t)(high - low + 1)) >>
                           (random.bits[1] % 2 * (random.bits[2] % 8)));
}

// The whole axis, or else a part that begins at a multiple of `unit`.
static stencil_span draw_span(int64_t length, int64_t unit, int64_t least, int64_t most) {
    const int64_t begin = draw(0, length - least) / unit * unit;
    if (length <= most && draw(0, 2) == 0)
        return (stencil_span){0, length};
    return (stencil_span){begin, ob_min(begin + ob_pieces(draw(least, most), unit) * unit, length)};
}

static void expect_tile(const stencil_tile *t, float *grid, float *spare) {
    const stencil *s = t->s;
    for (int64_t step = 0; step < t->depth; step++) {
        for (int64_t i = 0; i < s->height * s->width; i++)
            spare[i] = stencil_cell(s, grid, i / s->width, i % s->width);
        memcpy(grid, spare, (size_t)(s->height * s->width) * sizeof *grid);
    }
    for (int64_t i = 0; i < s->height * s->width; i++) {
        const bool turned = t->layout == STENCIL_TURNED;
        const int64_t y = turned ? i % s->width : i / s->width, x = turned ? i / s->width : i % s->width;
        const bool own = y >= t->rows.begin && y < t->rows.end && x >= t->columns.begin && x < t->columns.end;
        if (t->to[i] != (own ? grid[i] : UNTOUCHED))
            fail_msg("cell %lld of a grid of %lld×%lld is wrong after %lld steps", (long long)i,
                     (long long)s->height, (long long)s->width, (long long)t->depth);
    }
}

static void check_tiles(bool direct) {
    float *scratch = aligned_alloc(sizeof(float) * LANES, STENCIL_SCRATCH_FLOATS * sizeof(float));
    assert_non_null(scratch);
    for (int number = 0; number < CASES; number++) {
        stencil s = {.shape = number % 3 ? STENCIL_DIAMOND : STENCIL_LINE,
                     .boundary = (stencil_boundary)(number % 4)};
        const bool turned = !direct && number % 5 == 0;
        const bool lifted = !direct && number % 5 > 2 && s.shape == STENCIL_DIAMOND;
        stencil_tile t = {&s,
                          .layout = turned   ? STENCIL_TURNED
                                    : lifted ? STENCIL_LIFTED
                                             : STENCIL_STRAIGHT,
                          .streams = number % 7 < 3, .scratch = scratch};
        const int64_t least = direct ? STENCIL_DIRECT_COLUMNS : 1, across = draw(least, 1200);
        t.depth = direct ? 1 : draw(1, STENCIL_TILE_REACH / stencil_reach_x(s.shape));
        const int64_t down = draw(1, ob_clamp(MOST_UPDATES / across / t.depth, 3, 200));
        s.height = turned ? across : down;
        s.width = turned ? down : across;
        t.rows = draw_span(down, 1, 1, down);
        t.columns = draw_span(across, LANES, least, STENCIL_TILE_COLUMNS);
        for (int tap = 0; tap < STENCIL_TAPS; tap++)
            s.weights[tap] = (float)(tap + 1) / (s.shape == STENCIL_LINE ? 6.0F : 91.0F);
        const size_t cells = (size_t)(down * across);
        float *from = malloc(cells * sizeof *from), *spare = malloc(cells * sizeof *spare);
        t.from = from;
        t.to = malloc(cells * sizeof *t.to);
        assert_true(from && spare && t.to);
        for (size_t i = 0; i < cells; i++) {
            from[i] = ob_unit_float(ob_random_at(2, (uint64_t)number, i).bits[0]);
            t.to[i] = UNTOUCHED;
        }
        (direct ? stencil_advance_directly : stencil_advance_tile)(&t);
        expect_tile(&t, from, spare);
        free(from), free(spare), free(t.to);
    }
    free(scratch);
}

static void a_wavefront_writes_its_own_cells_rightly(void **state) {
    (void)state;
    check_tiles(false);
}

static void a_direct_step_writes_its_own_cells_rightly(void **state) {
    (void)state;
    check_tiles(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wavefront_writes_its_own_cells_rightly),
        cmocka_unit_test(a_direct_step_writes_its_own_cells_rightly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
