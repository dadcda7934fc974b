// Variants with a planted fault each, which the harness must catch; and two sound ones to run beside them.
#include "kernel.h"

#include <offbench/variant.h>

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static size_t count_cells(const ob_run *run) {
    const stencil *s = run->problem;
    return (size_t)(s->height * s->width);
}

static float *grid(const ob_run *run) {
    return run->buffers[STENCIL_GRID];
}

static void sweep(const stencil *s, const float *from, float *to) {
    for (int64_t y = 0; y < s->height; y++)
        for (int64_t x = 0; x < s->width; x++)
            to[y * s->width + x] = stencil_cell(s, from, y, x);
}

static ob_status sound(ob_run *run, int64_t steps) {
    for (int64_t step = 0; step < steps; step++) {
        sweep(run->problem, grid(run), run->buffers[STENCIL_SPARE]);
        ob_exchange(run, STENCIL_GRID, STENCIL_SPARE);
    }
    return OB_OK;
}

static void *sleep_20_ms(void *unused) {
    const struct timespec pause = {.tv_nsec = 20000000};
    (void)nanosleep(&pause, NULL);
    return unused;
}

static ob_status sleeps(ob_run *run, int64_t steps) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, sleep_20_ms, NULL) != 0 || pthread_join(thread, NULL) != 0)
        return ob_fail(OB_FAILED, "no thread");
    return sound(run, steps);
}

static ob_status nothing(ob_run *run, int64_t steps) {
    (void)run, (void)steps;
    return OB_OK;
}

// Hands back the other grid, which holds the right answer from the last run unless it is poisoned.
static ob_status stale(ob_run *run, int64_t steps) {
    (void)steps;
    if (!run->state) {
        run->state = run;
        sweep(run->problem, grid(run), run->buffers[STENCIL_SPARE]);
    }
    memcpy(grid(run), run->buffers[STENCIL_SPARE], count_cells(run) * sizeof(float));
    return OB_OK;
}

static ob_status one_element(ob_run *run, int64_t steps) {
    OB_TRY(sound(run, steps));
    float *middle = grid(run) + count_cells(run) / 2;
    *middle = nextafterf(*middle, INFINITY);
    return OB_OK;
}

static ob_status swapped(ob_run *run, int64_t steps) {
    OB_TRY(sound(run, steps));
    float *pair = grid(run) + count_cells(run) / 2 - 1;
    const float first = pair[0];
    pair[0] = pair[1];
    pair[1] = first;
    return OB_OK;
}

static ob_status not_a_number(ob_run *run, int64_t steps) {
    OB_TRY(sound(run, steps));
    grid(run)[count_cells(run) / 3] = NAN;
    return OB_OK;
}

static ob_status past_the_end(ob_run *run, int64_t steps) {
    OB_TRY(sound(run, steps));
    grid(run)[count_cells(run)] = 0;
    return OB_OK;
}

// Rounding of its own is no licence for an error a hundred times that.
static ob_status beyond_tolerance(ob_run *run, int64_t steps) {
    OB_TRY(sound(run, steps));
    grid(run)[count_cells(run) / 2] *= 1.0002F;
    return OB_OK;
}

// The asker's first bug: later cells read what earlier ones have just written.
static ob_status in_place(ob_run *run, int64_t steps) {
    for (int64_t step = 0; step < steps; step++)
        sweep(run->problem, grid(run), grid(run));
    return OB_OK;
}

// The asker's second: each tile is loaded without the cells round it.
static ob_status no_halo(ob_run *run, int64_t steps) {
    enum { TILE = 16 };
    const stencil *s = run->problem;
    for (int64_t step = 0; step < steps; step++) {
        float *to = run->buffers[STENCIL_SPARE];
        for (int64_t top = 0; top < s->height; top += TILE)
            for (int64_t left = 0; left < s->width; left += TILE) {
                stencil part = *s;
                part.height = ob_min(TILE, s->height - top);
                part.width = ob_min(TILE, s->width - left);
                float tile[TILE * TILE];
                for (int64_t i = 0; i < part.height * part.width; i++)
                    tile[i] = grid(run)[(top + i / part.width) * s->width + left + i % part.width];
                for (int64_t y = 0; y < part.height; y++)
                    for (int64_t x = 0; x < part.width; x++)
                        to[(top + y) * s->width + left + x] = stencil_cell(&part, tile, y, x);
            }
        ob_exchange(run, STENCIL_GRID, STENCIL_SPARE);
    }
    return OB_OK;
}

// Wrong at first, in a way that enough steps towards zero wipe out.
static ob_status smoothed_away(ob_run *run, int64_t steps) {
    grid(run)[count_cells(run) / 2] += 1;
    return sound(run, steps);
}

static ob_status crashes(ob_run *run, int64_t steps) {
    (void)signal(SIGSEGV, SIG_DFL); // a sanitizer has a handler of its own
    (void)raise(SIGSEGV);
    return sound(run, steps);
}

static ob_status hangs(ob_run *run, int64_t steps) {
    (void)run, (void)steps;
    for (;;)
        pause();
}

const ob_variant OB_VARIANTS[] = {
    {"nothing", .step = nothing},
    {"one-element", .step = one_element},
    {"swapped", .step = swapped},
    {"nan", .step = not_a_number},
    {"past-the-end", .step = past_the_end},
    {"first-call-only", .step = stale},
    {"beyond-tolerance", .step = beyond_tolerance, .accuracy = OB_REORDERED},
    {"in-place", .step = in_place},
    {"no-halo", .step = no_halo},
    {"smoothed-away", .step = smoothed_away},
    {"crashes", .step = crashes},
    {"hangs", .step = hangs},
    {"sleeps", .step = sleeps},
    {"plain", .step = sound},
    {0},
};
