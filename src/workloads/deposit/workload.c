// deposit: particles move, leave and are born, and each adds its bilinear weights to its cell's four corners.
//
// Returns the last step's grid. Checked against float64, with the sum of all steps' grids and the survivors.
// From a forum question: "my threads collide on the grid; should I leave it to the CPU?"
#include "check.h"
#include "columns.h"
#include "particles.h"
#include "reference.h"
#include "source.h"

#include <offbench/host.h>
#include <offbench/read_params.h>

#include <float.h>
#include <stdlib.h>
#include <string.h>

typedef struct problem {
    deposit d; // first, since variants see only this
    deposit_reading reading;
    deposit_loaded loaded;
    bool from_file, solving;
} problem;

static const char *const motions[] = {"off", "on", NULL};
static const char *const boundaries[] = {"absorb", "wrap", NULL};
static const char *const distributions[] = {"uniform", "beam", "point", NULL};

// Along a longer side float32 would have too few bits left for the place within a cell.
#define MOST_SIDE 0x1p22
#define MOST_NODES 0x1p29
#define MOST_PARTICLES 0x1p42

static const ob_param params[] = {
    {"particles", OB_COUNT, offsetof(problem, d.particles), "1e6", "how many there are at first", 0,
     MOST_PARTICLES, .from_input = true},
    {"nx", OB_COUNT, offsetof(problem, d.nx), "50", "nodes along x", 2, MOST_SIDE},
    {"ny", OB_COUNT, offsetof(problem, d.ny), "300", "nodes along y", 2, MOST_SIDE},
    {"move", OB_CHOICE, offsetof(problem, d.move), "on", "off only deposits", .choices = motions},
    {"boundary", OB_CHOICE, offsetof(problem, d.boundary), "absorb", "what becomes of a particle that leaves",
     .choices = boundaries},
    {"births", OB_COUNT, offsetof(problem, d.births), "0", "particles created each step", 0, MOST_PARTICLES},
    {"speed", OB_REAL, offsetof(problem, d.speed), "0.1",
     "the largest generated velocity component, in cells a step", 0, FLT_MAX},
    {"moving", OB_REAL, offsetof(problem, d.moving), "1", "the share of generated particles that move", 0, 1},
    {"distribution", OB_CHOICE, offsetof(problem, d.distribution), "uniform",
     "where generated particles start; a beam is normal, with a deviation of one cell",
     .choices = distributions},
    {"columns", OB_TEXT, offsetof(problem, reading.columns), DEPOSIT_AUTO,
     .help = "an input's columns for x,y or x,y,vx,vy, by name or by number from 1"},
    {"domain", OB_TEXT, offsetof(problem, reading.domain), DEPOSIT_AUTO,
     .help = "x0,x1,y0,y1: what the grid covers, in an input's units; auto is the data's bounds"},
    OB_READ_PARAMS(offsetof(problem, reading.options)),
    {0},
};

#define WRAP " boundary=wrap"

// Counts round the pairs, blocks, chunks and spans that variants work in, and grids round the size of a tile
// and of team memory.
static const ob_point awkward[] = {
    {.settings = "particles=0 nx=2 ny=2 steps=2"},
    {.settings = "particles=0 nx=5 ny=3 move=off", OB_ROUND_TRIP},
    {.settings = "particles=1 nx=2 ny=2 steps=7 speed=3" WRAP},
    {.settings = "particles=0 nx=17 ny=16 steps=9 births=37 speed=2", OB_EVERY_STEP},
    {.settings = "particles=1001 nx=33 ny=35 steps=3 speed=1e9", OB_RESIDENT}, // all leave
    {.settings = "particles=1001 nx=19 ny=50 steps=3 speed=1e30" WRAP, OB_RESIDENT},
    {.settings = "particles=4099 nx=131 ny=77 steps=4 speed=70 births=3" WRAP, OB_ROUND_TRIP},
    {.settings = "particles=20011 steps=5 speed=0.9 births=501 moving=0.5"},
    {.settings = "particles=40001 steps=2 move=off"},
    {.settings = "particles=2049 nx=32 ny=32 steps=6 speed=1 births=5 distribution=beam", OB_ROUND_TRIP},
    {.settings = "particles=70001 nx=3 ny=2 steps=2 speed=0.4" WRAP, OB_RESIDENT},
    {.settings = "particles=150001 move=off distribution=point", OB_RESIDENT},
    {.settings = "particles=70000 nx=33 ny=33 steps=3 speed=0.5 births=9000 distribution=point", OB_RESIDENT},
    {.settings = "particles=9001 nx=257 ny=301 steps=3 speed=1.5 births=100" WRAP, OB_RESIDENT},
    {.settings = "particles=30000 nx=517 ny=331 steps=2 speed=5 births=11", OB_RESIDENT},
    // It outgrows a window, and has lost some when it is sorted again.
    {.settings = "particles=31000 nx=250 ny=250 steps=13 speed=14 births=90 distribution=beam", OB_RESIDENT},
    {.settings = "particles=5000 nx=70001 ny=2 move=off", OB_RESIDENT},
    {0},
};

static const ob_point quick[] = {
    {.settings = "particles=1e5" WRAP},
    {.settings = "particles=1e6 steps=4" WRAP, OB_ROUND_TRIP},
    {.settings = "particles=1e6 move=off distribution=point", OB_RESIDENT},
    {0},
};

// Every strategy runs at 1e7 particles. At 1e8 only those that can win do, since the others take minutes.
#define LARGE " nx=2048 ny=2048"
#define GPU_PRIVATE " cuda/private omp-target/private"
#define GPU_SORTED " cuda/tiles omp-target/tiles cuda/windows omp-target/windows"
#define PRIVATE "omp/private" GPU_PRIVATE
#define STRATEGIES "cuda/* omp/private omp/gather omp/tiles omp/delta"
static const ob_point full[] = {
    {"particles=1e8 move=off" WRAP, OB_RESIDENT,
     PRIVATE GPU_SORTED " omp/gather omp-target/gather cuda/gather"},
    {"particles=1e8" WRAP, OB_RESIDENT, PRIVATE},
    {"particles=1e8 steps=20" LARGE WRAP, OB_RESIDENT, GPU_SORTED},
    {"particles=1e8 move=off distribution=point" WRAP, OB_RESIDENT, PRIVATE GPU_SORTED " omp/gather"},
    {"particles=1e8 move=off distribution=beam" WRAP, OB_RESIDENT, GPU_PRIVATE GPU_SORTED},
    {"particles=1e7" WRAP, OB_RESIDENT, STRATEGIES " omp/plain serial/plain omp-target/*"},
    {"particles=1e7 distribution=beam" WRAP, OB_RESIDENT, STRATEGIES},
    {"particles=1e7" LARGE WRAP, OB_RESIDENT, STRATEGIES},
    {"particles=1e5" WRAP, OB_RESIDENT, STRATEGIES},
    {"particles=2e7 nx=500 ny=700 births=1e5 steps=10", OB_RESIDENT, "omp/tiles" GPU_SORTED},
    {"particles=3e5 nx=129 ny=129 steps=100", OB_RESIDENT, "omp/tiles " PRIVATE GPU_SORTED},
    {"particles=1e7 move=off", OB_ROUND_TRIP, "omp/private cuda/private omp/plain omp-target/plain"},
    {"particles=1e7 steps=20" WRAP, OB_EVERY_STEP, "omp/private cuda/private"},
    {"particles=1e8 move=off", OB_ROUND_TRIP, "omp/private cuda/private"},
    {"particles=1e7 speed=0" LARGE WRAP, OB_RESIDENT, "cuda/tiles"},
    {"particles=1e7 speed=1" LARGE WRAP, OB_RESIDENT, "cuda/tiles"},
    {"particles=1e7 moving=0.01" LARGE WRAP, OB_RESIDENT, "cuda/tiles cuda/delta omp/tiles omp/delta"},
    {"particles=1e7 move=off" LARGE WRAP, OB_RESIDENT, "cuda/gather omp/gather cuda/tiles omp/tiles"},
    {0},
};

static ob_status load(void *state, ob_paths paths, bool solving) {
    problem *p = state;
    p->solving = solving;
    p->from_file = true;
    OB_TRY(deposit_read(paths.main, &p->reading, &p->d, &p->loaded));
    p->d.particles = (int64_t)p->loaded.count;
    if (p->loaded.width == 2 && p->d.move == DEPOSIT_MOVING) {
        ob_note("%s: has no velocities, so nothing moves and nothing is born", paths.main);
        p->d.move = DEPOSIT_STILL;
    }
    return OB_OK;
}

static ob_status plan(void *state, ob_plan *out) {
    problem *p = state;
    deposit *d = &p->d;
    if (!p->from_file &&
        (strcmp(p->reading.columns, DEPOSIT_AUTO) != 0 || strcmp(p->reading.domain, DEPOSIT_AUTO) != 0))
        return ob_fail(OB_BAD_INPUT, "`columns` and `domain` describe a file, and there is no --input");
    if ((double)deposit_nodes(d) > MOST_NODES)
        return ob_fail(OB_TOO_BIG, "a grid of %lld×%lld has more than 2^29 nodes", (long long)d->nx,
                       (long long)d->ny);
    const bool moves = d->move == DEPOSIT_MOVING;
    if (!moves)
        d->births = 0;
    const double born = (double)out->steps * (double)d->births;
    if ((double)d->particles + born > MOST_PARTICLES)
        return ob_fail(OB_TOO_BIG, "%.3g particles with the newborn are more than 2^42, and need %.3g bytes",
                       (double)d->particles + born, ((double)d->particles + born) * sizeof(deposit_particle));
    d->capacity = deposit_slots(d, out->steps);
    const size_t grid_bytes = (size_t)deposit_nodes(d) * sizeof(double);
    const size_t bytes = (size_t)d->capacity * sizeof(ob_float2),
                 room_bytes = (size_t)born * sizeof(ob_float2);
    const double slots = (double)d->particles + (born + (double)d->births) / 2;
    *out = (ob_plan){
        .buffers = {[DEPOSIT_GRID] = {"grid", grid_bytes, OB_OUTPUT, OB_OUT_AT_END | OB_OUT_EACH_STEP},
                    [DEPOSIT_HISTORY] = {"sum of the grids", grid_bytes, OB_OUTPUT},
                    [DEPOSIT_POSITIONS] = {"positions", bytes, OB_INPUT, OB_IN_EACH_STEP}},
        .reference_bytes = deposit_reference_bytes(d),
        .checker_bytes = deposit_reference_work_bytes(d),
        .early_steps = moves ? 1 : 0, // the first grid by itself, and before any particle is absorbed
        .item = "particle",
        .step_items = slots,
        .step_flops = (moves ? 14 : 12) * slots,
        .pass_bytes = (moves ? 3.0 : 1.0) * sizeof(ob_float2) * slots + (double)grid_bytes,
        .in_place = moves,
    };
    if (moves) {
        out->buffers[DEPOSIT_POSITIONS] = (ob_buffer){"positions", bytes, OB_STATE, 0, room_bytes};
        out->buffers[DEPOSIT_VELOCITIES] = (ob_buffer){"velocities", bytes, OB_STATE, 0, room_bytes};
    }
    return OB_OK;
}

typedef struct fill_job {
    const problem *p;
    ob_float2 *positions, *velocities;
} fill_job;

static void fill_share(void *argument, int thread, int threads) {
    const fill_job *j = argument;
    const deposit *d = &j->p->d;
    const deposit_loaded *loaded = &j->p->loaded;
    const ob_range mine = ob_share((size_t)d->capacity, thread, threads);
    for (size_t i = mine.begin; i < mine.end; i++) {
        deposit_particle particle = {.at = {DEPOSIT_GONE, DEPOSIT_GONE}};
        if (i < loaded->count)
            memcpy(&particle, &loaded->values[i * loaded->width], loaded->width * sizeof(float));
        else if (i < (size_t)d->particles)
            particle = deposit_generate(d, 0, (int64_t)i);
        j->positions[i] = particle.at;
        if (j->velocities)
            j->velocities[i] = particle.velocity;
    }
}

// From a sample of the first particles and the newborn.
static double estimate_crowding(const deposit *d, const ob_float2 *positions) {
    enum { SAMPLES = 512 };
    ob_float2 sample[SAMPLES];
    const int64_t count = ob_min(d->capacity, SAMPLES);
    for (int64_t i = 0; i < count; i++) {
        const int64_t slot = i * d->capacity / count;
        sample[i] = slot < d->particles ? positions[slot] : deposit_generate(d, 1, i).at;
    }
    int64_t most = 0;
    for (int64_t i = 0; i < count; i++) {
        int64_t others = -1;
        for (int64_t k = 0; k < count; k++)
            others += fabsf(sample[i].x - sample[k].x) <= 1 && fabsf(sample[i].y - sample[k].y) <= 1;
        most = ob_max(most, others);
    }
    // Fewer than these meet by chance.
    return most < 8 ? fmin(4.0 / (double)deposit_nodes(d), 1) : (double)most / (double)count;
}

static void close_problem(void *state) {
    problem *p = state;
    free(p->loaded.values);
    p->loaded = (deposit_loaded){0};
}

static ob_status fill(void *state, uint64_t seed, void *const *input) {
    problem *p = state;
    p->d.seed = seed;
    fill_job j = {p, input[DEPOSIT_POSITIONS], input[DEPOSIT_VELOCITIES]};
    ob_pool_run(fill_share, &j);
    close_problem(p);
    p->d.crowding = estimate_crowding(&p->d, j.positions);
    return OB_OK;
}

static ob_status reference(const void *state, void *const *input, int64_t steps, void *expected) {
    const problem *p = state;
    const deposit_reference *result = expected;
    OB_TRY(deposit_compute_reference(&p->d, input, steps, expected));
    // An empty grid is far likelier to come from columns that aren't velocities than to be what was wanted.
    // A longer timed run may empty it, because the grids before the last are checked too.
    if (p->from_file && p->d.move == DEPOSIT_MOVING && (p->solving || steps == 1) &&
        result->survivors.count == 0)
        return ob_fail(
            OB_BAD_INPUT,
            "every particle of the input has left the domain by step %lld, so the grid is empty. If "
            "its columns aren't x, y, vx and vy, choose with --set columns=X,Y. Otherwise --set "
            "move=off or boundary=wrap, or give a wider domain",
            (long long)steps);
    return OB_OK;
}

static ob_status check(const void *state, const ob_answer *answer, double *max_error) {
    const problem *p = state;
    return deposit_check(&p->d, !p->from_file && p->d.distribution == DEPOSIT_UNIFORM, answer, max_error);
}

static ob_status can_save(ob_paths paths) {
    return ob_array_can_write(paths.main);
}

static ob_status save(const void *state, void *const *result, ob_paths paths) {
    const deposit *d = state;
    const ob_array array = {OB_FLOAT64, 2, {(size_t)d->ny, (size_t)d->nx}, result[DEPOSIT_GRID]};
    return ob_array_write(paths.main, &array);
}

static void draw(const void *state, void *const *input, void *const *result, ob_picture *picture) {
    (void)input;
    const deposit *d = state;
    const double *grid = result[DEPOSIT_GRID];
    picture->caption = "The charge on the grid's nodes";
    ob_fit_picture(picture, d->nx, d->ny);
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++)
            picture->pixels[y][x] =
                (float)grid[y * d->ny / picture->height * d->nx + x * d->nx / picture->width];
}

const ob_workload deposit_workload = {
    .name = "deposit",
    .summary = "moving particles add their charge to the four grid nodes round them",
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
    .search = {WRAP, {64, 1024, 16384, 131072, 1048576, 8388608}, 5},
    .draw = draw,
};
