// stencil: each cell of a float32 grid becomes a weighted sum of itself and 12 (or 2) neighbours.
//
// Returns the grid after `steps`. Checked bit for bit against a reference that adds one tap at a time.
// From a forum question: "global memory, shared memory or cuSPARSE for my 300×300 array?"
#include "check.h"
#include "reference.h"

#include <offbench/host.h>
#include <offbench/ndarray.h>
#include <offbench/random.h>
#include <offbench/read_params.h>

#include <float.h>
#include <stdlib.h>
#include <string.h>

typedef enum value_kind { UNIFORM, EXTREME } value_kind;

typedef struct problem {
    stencil s; // first, since variants see only this
    const char *weights;
    value_kind values;
    ob_read_options reading;
    float *loaded;
} problem;

static const char *const shapes[] = {"diamond", "line", NULL};
static const char *const boundaries[] = {"clamp", "zero", "wrap", "fixed", NULL};
static const char *const value_kinds[] = {"uniform", "extreme", NULL};

static const ob_param params[] = {
    {"height", OB_COUNT, offsetof(problem, s.height), "300", "rows", 1, 0x1p62, .from_input = true},
    {"width", OB_COUNT, offsetof(problem, s.width), "300", "columns", 1, 0x1p62, .from_input = true},
    {"shape", OB_CHOICE, offsetof(problem, s.shape), "diamond",
     "13 offsets with |dx|+|dy| <= 2, or 3 along x", .choices = shapes},
    {"boundary", OB_CHOICE, offsetof(problem, s.boundary), "clamp", "what lies beyond the edges",
     .choices = boundaries},
    {"weights", OB_TEXT, offsetof(problem, weights), "equal",
     .help = "13 (or 3) numbers or fractions with commas, row by row; equal; or ramp (1/91 to 13/91)"},
    {"values", OB_CHOICE, offsetof(problem, values), "uniform",
     "generated cells: in [0, 1), or with NaNs, infinities and subnormals", .choices = value_kinds,
     .from_input = true},
    OB_READ_PARAMS(offsetof(problem, reading)),
    {0},
};

#define RAMP " weights=ramp"
// Sizes round each variant's tile, strip and vector width, and step counts round each depth of fusion.
static const ob_point awkward[] = {
    {.settings = "height=1 width=1 steps=3 boundary=wrap" RAMP},
    {.settings = "height=1 width=1 boundary=zero"},
    {.settings = "height=2 width=3 steps=11 boundary=clamp" RAMP},
    {.settings = "height=5 width=5 steps=2 boundary=fixed" RAMP},
    {.settings = "height=3 width=1031 steps=10 boundary=wrap" RAMP},
    {.settings = "height=257 width=1 steps=9 boundary=zero" RAMP},
    {.settings = "height=33 width=65 steps=17 boundary=clamp" RAMP},
    {.settings = "height=50 width=47 steps=7 boundary=wrap" RAMP},
    {.settings = "height=67 width=132 steps=3 boundary=zero values=extreme" RAMP},
    {.settings = "height=97 width=63 steps=5 boundary=fixed values=extreme" RAMP},
    {.settings = "height=64 width=64 steps=2 weights=.5,-1,2,.25,-.75,3,0,1,-2,.125,1.5,-.5,4"},
    {.settings = "height=300 width=300"},
    {.settings = "height=1 width=256 shape=line" RAMP},
    {.settings = "height=2 width=2 shape=line steps=3 boundary=fixed" RAMP},
    {.settings = "height=7 width=2051 shape=line steps=35 boundary=wrap" RAMP},
    {.settings = "height=37 width=100 shape=line steps=4 boundary=zero values=extreme" RAMP},
    {.settings = "height=19 width=1100 shape=line steps=18 boundary=clamp" RAMP},
    {.settings = "height=21 width=1028 shape=line steps=9 boundary=fixed" RAMP},
    {.settings = "height=35 width=1040 steps=5 boundary=zero" RAMP, OB_RESIDENT},
    {.settings = "height=2101 width=5 steps=29 boundary=fixed" RAMP, OB_RESIDENT},
    {.settings = "height=1500 width=3 shape=line steps=60 boundary=wrap" RAMP, OB_RESIDENT},
    {.settings = "height=19 width=8301 boundary=wrap" RAMP, OB_RESIDENT},
    {.settings = "height=130 width=2060 steps=13 boundary=wrap" RAMP, OB_RESIDENT | OB_ROUND_TRIP},
    {.settings = "height=421 width=1027 steps=11 boundary=clamp" RAMP, OB_RESIDENT},
    {.settings = "height=1049 width=468 steps=11 boundary=zero values=extreme" RAMP, OB_RESIDENT},
    {.settings = "height=325 width=1022 steps=7 boundary=fixed" RAMP, OB_RESIDENT},
    // Large enough that a GPU takes them in strips.
    {.settings = "height=2101 width=2390 steps=5 boundary=clamp" RAMP, OB_RESIDENT},
    {.settings = "height=3 width=400001 shape=line steps=9 boundary=wrap" RAMP, OB_RESIDENT},
    {0},
};

static const ob_point quick[] = {
    {.settings = "height=300 width=300 steps=1"},
    {.settings = "height=300 width=300 steps=100"},
    {.settings = "height=4096 width=4096 steps=1"},
    {.settings = "height=4096 width=4096 steps=12", OB_RESIDENT | OB_ROUND_TRIP},
    {0},
};

#define GENERAL " boundary=wrap" RAMP
#define FUSED "pthreads/fused omp*/fused cuda/fused"
#define ONE_STEP "omp/plain */patch " FUSED
static const ob_point full[] = {
    {.settings = "height=300 width=300 steps=1" GENERAL},
    {.settings = "height=300 width=300 steps=1000" GENERAL, OB_RESIDENT | OB_ROUND_TRIP},
    {.settings = "height=16384 width=16384 steps=1" GENERAL,
     OB_RESIDENT,
     "omp/* omp-target/plain */shared */patch cuda/plain"},
    {.settings = "height=16384 width=16384 steps=48" GENERAL,
     OB_RESIDENT,
     "pthreads/fused omp/* omp-target/plain omp-target/fused cuda/plain cuda/fused"},
    {"height=4096 width=4096 steps=1", OB_RESIDENT, ONE_STEP},
    {"height=7001 width=9973 steps=1", OB_RESIDENT, ONE_STEP},
    {"height=7001 width=9973 steps=13", OB_RESIDENT, FUSED},
    {"height=4096 width=4096 steps=12", OB_RESIDENT, FUSED},
    {"height=400000 width=101 steps=12", OB_RESIDENT, FUSED},
    {"height=1 width=5e7 shape=line steps=12", OB_RESIDENT, FUSED},
    {"height=1000 width=1000 steps=100", OB_RESIDENT, FUSED},
    {0},
};

static ob_status load(void *state, ob_paths paths, bool solving) {
    (void)solving;
    const char *path = paths.main;
    problem *p = state;
    ob_ndarray array;
    OB_TRY(ob_ndarray_read(path, &p->reading, (ob_dtype){'f', sizeof(float)}, &array));
    p->loaded = array.values;
    // Axes of length 1 beyond the two, such as a batch or a channel, change nothing.
    size_t sides[2] = {1, 1};
    int kept = 0;
    for (int axis = 0; axis < array.rank; axis++) {
        if (array.shape[axis] == 0)
            return ob_fail(OB_BAD_INPUT, "%s: the array is empty", path);
        if (array.rank > 2 && array.shape[axis] == 1)
            continue;
        if (++kept > 2)
            return ob_fail(OB_BAD_INPUT, "%s: the array has %d axes, and a grid has 2", path, array.rank);
        sides[0] = sides[1];
        sides[1] = array.shape[axis];
    }
    p->s.height = (int64_t)sides[0];
    p->s.width = (int64_t)sides[1];
    return OB_OK;
}

static ob_status parse_weights(const char *text, int taps, float *weights) {
    const bool equal = strcmp(text, "equal") == 0;
    if (equal || strcmp(text, "ramp") == 0) {
        for (int tap = 0; tap < taps; tap++)
            weights[tap] = (float)(equal ? 1.0 / taps : 2.0 * (tap + 1) / (taps * (taps + 1)));
        return OB_OK;
    }
    int count = 0;
    for (const char *next = text;; next++) {
        char *end = NULL;
        double weight = strtod(next, &end);
        if (end != next && *end == '/')
            weight /= strtod(end + 1, &end);
        const char *after = end + strspn(end, " ");
        if (end == next || (*after && *after != ',') || !(fabs(weight) <= FLT_MAX))
            return ob_fail(OB_BAD_INPUT, "weights: number %d, '%.*s', isn't a finite number", count + 1,
                           (int)strcspn(next, ","), next);
        if (count < taps)
            weights[count] = (float)weight;
        count++;
        next = after;
        if (!*next)
            break;
    }
    return count == taps ? OB_OK : ob_fail(OB_BAD_INPUT, "weights: this shape takes %d, not %d", taps, count);
}

static ob_status plan(void *state, ob_plan *out) {
    problem *p = state;
    const int taps = p->s.shape == STENCIL_LINE ? 3 : STENCIL_TAPS;
    OB_TRY(parse_weights(p->weights, taps, p->s.weights));
    const size_t bytes = ob_size_mul(ob_size_mul((size_t)p->s.height, (size_t)p->s.width), sizeof(float));
    const double cells = (double)p->s.height * (double)p->s.width;
    *out = (ob_plan){
        .buffers = {[STENCIL_GRID] = {"grid", bytes, OB_STATE,
                                      OB_OUT_AT_END | OB_IN_EACH_STEP | OB_OUT_EACH_STEP},
                    [STENCIL_SPARE] = {"spare grid", bytes, OB_SPARE, 0}},
        .reference_bytes = bytes,
        .checker_bytes = bytes,
        .early_steps = 9, // one pass of the deepest fusion and a remainder, before errors are smoothed away
        .item = "cell",
        .step_items = cells,
        .step_flops = 2 * taps * cells,
        .pass_bytes = 2 * sizeof(float) * cells,
    };
    return OB_OK;
}

typedef struct fill_job {
    const problem *p;
    uint64_t seed;
    float *grid;
} fill_job;

// The first 16 rows and columns are subnormal, so that a variant that flushes them to zero shows.
static float extreme_value(uint32_t bits, size_t y, size_t x) {
    static const float specials[] = {NAN, INFINITY, -INFINITY, -0.0F};
    if (bits % 2048 < 4)
        return specials[bits % 2048];
    return (ob_unit_float(bits) - 0.5F) * (y < 16 && x < 16 ? FLT_MIN : 1e6F);
}

static void fill_share(void *argument, int thread, int threads) {
    const fill_job *j = argument;
    const size_t width = (size_t)j->p->s.width, cells = (size_t)j->p->s.height * width;
    const ob_range mine = ob_share((cells + 3) / 4, thread, threads);
    for (size_t group = mine.begin; group < mine.end; group++) {
        const ob_random random = ob_random_at(j->seed, 0, group);
        for (size_t i = 4 * group; i < 4 * group + 4 && i < cells; i++)
            j->grid[i] = j->p->values == EXTREME ? extreme_value(random.bits[i % 4], i / width, i % width)
                                                 : ob_unit_float(random.bits[i % 4]);
    }
}

static size_t grid_bytes(const problem *p) {
    return (size_t)(p->s.height * p->s.width) * sizeof(float);
}

static void close_problem(void *state) {
    problem *p = state;
    free(p->loaded);
    p->loaded = NULL;
}

static ob_status fill(void *state, uint64_t seed, void *const *input) {
    problem *p = state;
    fill_job j = {p, seed, input[STENCIL_GRID]};
    if (p->loaded)
        memcpy(j.grid, p->loaded, grid_bytes(p));
    else
        ob_pool_run(fill_share, &j);
    close_problem(p);
    return OB_OK;
}

static ob_status reference(const void *state, void *const *input, int64_t steps, void *expected) {
    const problem *p = state;
    ob_pool_copy(expected, input[STENCIL_GRID], grid_bytes(p));
    return stencil_reference(&p->s, expected, steps);
}

static ob_status check(const void *state, const ob_answer *answer, double *max_error) {
    return stencil_check(state, answer, max_error);
}

static ob_status can_save(ob_paths paths) {
    return ob_array_can_write(paths.main);
}

static ob_status save(const void *state, void *const *result, ob_paths paths) {
    const stencil *s = state;
    const ob_array array = {OB_FLOAT32, 2, {(size_t)s->height, (size_t)s->width}, result[STENCIL_GRID]};
    return ob_array_write(paths.main, &array);
}

static void draw(const void *state, void *const *input, void *const *result, ob_picture *picture) {
    (void)input;
    const stencil *s = state;
    const float *grid = result[STENCIL_GRID];
    picture->caption = "The grid after the last step";
    ob_fit_picture(picture, s->width, s->height);
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++)
            picture->pixels[y][x] =
                grid[y * s->height / picture->height * s->width + x * s->width / picture->width];
}

const ob_workload stencil_workload = {
    .name = "stencil",
    .summary = "each cell of a float32 grid becomes a weighted sum of itself and 12 neighbours",
    .params = params,
    .problem_bytes = sizeof(problem),
    .awkward = awkward,
    .quick = quick,
    .full = full,
    .load = load,
    .plan = plan,
    .fill = fill,
    .reference = reference,
    .check = check,
    .can_save = can_save,
    .save = save,
    .close = close_problem,
    .search = {"", {16, 64, 256, 1024, 2048, 4096, 8192}, 5},
    .draw = draw,
};
