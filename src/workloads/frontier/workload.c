// frontier: seeded shortest paths in a volume, which segment it as GrowCut does.
//
// Returns each voxel's distance to the nearest seed, and that seed's label. Checked exactly, against
// Dijkstra's algorithm or by a certificate.
// From a forum question: "5% of my 3D array needs an update each sweep; is there a better way than a mask?"
#include "problem.h"

#include <offbench/host.h>

#include <stdlib.h>
#include <string.h>

static const char *const scenes[] = {"blobs", "flat", "maze", NULL};

#define AT(field) offsetof(frontier_problem, field)
static const ob_param params[] = {
    {"nx", OB_COUNT, AT(f.nx), "64", "voxels in a row", 1, 0x1p40, .from_input = true},
    {"ny", OB_COUNT, AT(f.ny), "64", "rows in a slice", 1, 0x1p40, .from_input = true},
    {"nz", OB_COUNT, AT(f.nz), "64", "slices", 1, 0x1p40, .from_input = true},
    {"neighbours", OB_COUNT, AT(neighbours), "18", "6, 18 or 26: across faces, edges too, corners too", 6,
     26},
    {"stride", OB_COUNT, AT(stride), "10", "the cost of the shortest move between equal levels", 1, 0x1p46},
    {"spacing", OB_TEXT, AT(spacing_text), "auto",
     .help = "a voxel's size as X,Y,Z; auto takes the input file's, or else 1,1,1"},
    {"frame", OB_TEXT, AT(frame), "none", .help = "which volume of an input's time series, from 0"},
    {"scene", OB_CHOICE, AT(scene), "blobs", "the generated volume", .choices = scenes, .from_input = true},
    {"walls", OB_REAL, AT(walls), "0", "the share of generated voxels that are NaN", 0, 1,
     .from_input = true},
    {"seeded", OB_REAL, AT(seeded), "0", "the share of generated voxels that are further seeds", 0, 1,
     .from_input = true},
    {0},
};

static const ob_point awkward[] = {
    {.settings = "nx=1 ny=1 nz=1"},
    {.settings = "nx=1 ny=1 nz=3 spacing=1,1,4 steps=2"},
    {.settings = "nx=67 ny=1 nz=1 neighbours=26"},
    {.settings = "nx=16 ny=8 nz=24 scene=flat neighbours=6 steps=3"}, // whole tiles, and ties
    {.settings = "nx=9 ny=17 nz=7 scene=flat neighbours=26 stride=1 seeded=0.01"},
    {.settings = "nx=23 ny=19 nz=11 spacing=0.7,1.1,6.5 seeded=0.002"},
    {.settings = "nx=75 ny=41 nz=1 walls=0.35"},
    {.settings = "nx=15 ny=25 nz=17 walls=0.68 neighbours=6 seeded=0.01"}, // seeds walled in
    {.settings = "nx=21 ny=22 nz=23 seeded=0.2 neighbours=26"}, // more wake-ups than a list has room for
    {.settings = "nx=19 ny=11 nz=5 scene=maze neighbours=6", OB_RESIDENT},
    {.settings = "nx=10 ny=13 nz=4 scene=maze neighbours=26 stride=4700",
     OB_RESIDENT}, // past a tile's window
    {.settings = "nx=27 ny=10 nz=18 walls=0.5 stride=5700 seeded=0.001", OB_RESIDENT},
    {.settings = "nx=13 ny=9 nz=10 stride=1e9 walls=0.2", OB_RESIDENT},    // past 32 bits
    {.settings = "nx=9 ny=12 nz=6 stride=1 spacing=1,1,1e6", OB_RESIDENT}, // past the ring of buckets
    {.settings = "nx=3 ny=19 nz=31 spacing=1,2,3 walls=0.2", OB_RESIDENT}, // thin along each axis in turn
    {.settings = "nx=1 ny=33 nz=30 spacing=1,3,2 neighbours=6", OB_RESIDENT},
    {.settings = "nx=17 ny=2 nz=59 spacing=3,1,2 neighbours=26", OB_RESIDENT},
    {.settings = "nx=53 ny=37 nz=35", OB_RESIDENT},
    {0},
};

// Sweeping a large volume takes a CPU minutes, so those points leave it out.
#define NEAREST_FIRST "*/tiles */buckets"
static const ob_point quick[] = {
    {.settings = "nx=40 ny=40 nz=40", OB_RESIDENT | OB_ROUND_TRIP},
    {.settings = "nx=96 ny=96 nz=96", OB_RESIDENT | OB_ROUND_TRIP, NEAREST_FIRST},
    {0},
};

static const ob_point full[] = {
    {.settings = "nx=64 ny=64 nz=64", OB_RESIDENT},
    {.settings = "nx=256 ny=256 nz=256",
     OB_RESIDENT,
     "cuda/tiles omp-target/tiles omp/tiles pthreads/tiles */buckets"},
    {.settings = "nx=512 ny=512 nz=512", OB_RESIDENT, "cuda/* omp-target/tiles"},
    {.settings = "nx=3000 ny=2000 nz=1", OB_RESIDENT, "[!s]*/tiles"},
    {0},
};

static ob_status choose_spacing(frontier_problem *p) {
    if (strcmp(p->spacing_text, "auto") == 0) {
        for (int axis = 0; axis < 3; axis++)
            p->spacing[axis] = p->volume.spacing[axis] > 0 ? p->volume.spacing[axis] : 1;
        return OB_OK;
    }
    const char *next = p->spacing_text;
    for (int axis = 0; axis < 3; axis++) {
        char *end = NULL;
        p->spacing[axis] = strtod(next, &end);
        end += strspn(end, " ");
        if (*end != (axis < 2 ? ',' : '\0') || !(p->spacing[axis] >= 1e-100 && p->spacing[axis] <= 1e100))
            return ob_fail(OB_BAD_INPUT, "spacing: '%s' isn't three sizes above 0, such as 0.8,0.8,6.5",
                           p->spacing_text);
        next = end + 1;
    }
    return OB_OK;
}

// A move that the volume has no room for, or that isn't allowed, gets the least cost, so that it bounds
// nothing.
static ob_status set_costs(frontier_problem *p, double voxels) {
    frontier *f = &p->f;
    const int long_axes = (f->nx > 1) + 2 * (f->ny > 1) + 4 * (f->nz > 1);
    double finest = INFINITY;
    for (int axis = 0; axis < 3; axis++)
        finest = long_axes >> axis & 1 ? fmin(finest, p->spacing[axis]) : finest;
    for (int axes = 0; axes < 8; axes++) {
        double square = 0;
        for (int axis = 0; axis < 3; axis++)
            square += axes >> axis & 1 ? p->spacing[axis] * p->spacing[axis] : 0;
        const bool exists = axes && !(axes & ~long_axes) && __builtin_popcount((unsigned)axes) <= f->reach;
        const double cost =
            exists ? floor((double)p->stride * sqrt(square) / finest + 0.5) : (double)p->stride;
        if (!((cost + FRONTIER_TOP_LEVEL) * voxels < 0x1p47))
            return ob_fail(
                voxels > 0x1p34 ? OB_TOO_BIG : OB_BAD_INPUT,
                "distances must stay below 2^47, and a path through %.0f voxels at up to %.0f a move "
                "might not; lower the stride, the ratio of the spacings or the size",
                voxels, cost + FRONTIER_TOP_LEVEL);
        f->cost[axes] = (int64_t)cost;
    }
    return OB_OK;
}

static ob_status plan(void *state, ob_plan *out) {
    frontier_problem *p = state;
    if (p->neighbours != 6 && p->neighbours != 18 && p->neighbours != 26)
        return ob_fail(OB_BAD_INPUT, "neighbours must be 6, 18 or 26, not %lld", (long long)p->neighbours);
    p->f.reach = p->neighbours == 6 ? 1 : p->neighbours == 18 ? 2 : 3;
    OB_TRY(choose_spacing(p));
    const size_t voxels = ob_size_mul(ob_size_mul((size_t)p->f.nx, (size_t)p->f.ny), (size_t)p->f.nz);
    const size_t short_bytes = ob_size_mul(voxels, sizeof(uint16_t));
    const size_t key_bytes = ob_size_mul(voxels, sizeof(uint64_t));
    OB_TRY(ob_host_require(key_bytes, "the keys of this volume"));
    OB_TRY(set_costs(p, (double)voxels));
    const size_t compared = voxels <= FRONTIER_REFERENCE_VOXELS ? voxels : 1;
    *out = (ob_plan){
        .buffers = {[FRONTIER_LEVELS] = {"volume", short_bytes, OB_INPUT, 0},
                    [FRONTIER_SEEDS] = {"seeds", short_bytes, OB_INPUT, OB_IN_EACH_STEP},
                    [FRONTIER_KEYS] = {"distances", key_bytes, OB_OUTPUT, OB_OUT_AT_END},
                    [FRONTIER_LABELS] = {"labels", short_bytes, OB_OUTPUT, OB_OUT_AT_END | OB_OUT_EACH_STEP}},
        .reference_bytes = compared * sizeof(uint64_t),
        .checker_bytes = compared * FRONTIER_HEAP_BYTES_EACH,
        .item = "voxel", // solved, however often it was updated on the way
        .step_items = (double)voxels,
        .pass_bytes = 3.0 * (double)short_bytes + (double)key_bytes,
    };
    return OB_OK;
}

static void drop_files(void *state) {
    frontier_problem *p = state;
    free(p->levels);
    free(p->seeds);
    p->levels = p->seeds = NULL;
}

static ob_status fill(void *state, uint64_t seed, void *const *input) {
    frontier_problem *p = state;
    const size_t bytes = (size_t)frontier_voxels(&p->f) * sizeof(uint16_t);
    if (p->levels) {
        memcpy(input[FRONTIER_LEVELS], p->levels, bytes);
        memcpy(input[FRONTIER_SEEDS], p->seeds, bytes);
    } else {
        frontier_generate(p, seed, input[FRONTIER_LEVELS], input[FRONTIER_SEEDS]);
    }
    drop_files(p);
    return OB_OK;
}

static void draw(const void *state, void *const *input, void *const *result, ob_picture *picture) {
    (void)input;
    const frontier *f = state;
    const uint16_t *labels = (const uint16_t *)result[FRONTIER_LABELS] + f->nz / 2 * f->ny * f->nx;
    picture->caption = "The labels of the middle slice";
    picture->labels = true;
    ob_fit_picture(picture, f->nx, f->ny);
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++) {
            const uint16_t label = labels[y * f->ny / picture->height * f->nx + x * f->nx / picture->width];
            picture->pixels[y][x] = label ? (float)label : NAN;
        }
}

const ob_workload frontier_workload = {
    .name = "frontier",
    .summary = "each voxel of a scan gets its distance to the nearest seed, and that seed's label",
    .params = params,
    .problem_bytes = sizeof(frontier_problem),
    .awkward = awkward,
    .quick = quick,
    .full = full,
    .second_input = {"seeds", "frontier's seeds: a volume of the input's shape, with 0 for unlabelled"},
    .second_output = {"distance", "where frontier also writes its distances, as float64"},
    .load = frontier_load,
    .plan = plan,
    .fill = fill,
    .reference = frontier_reference,
    .check = frontier_check,
    .can_save = frontier_can_save,
    .save = frontier_save,
    .close = drop_files,
    .search = {"", {4, 8, 16, 32, 64, 128}, 5},
    .draw = draw,
};
