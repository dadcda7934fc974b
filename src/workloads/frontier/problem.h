// What the parts of the frontier workload share.
#ifndef FRONTIER_PROBLEM_H
#define FRONTIER_PROBLEM_H

#include "kernel.h"

#include <offbench/volume.h>
#include <offbench/workload.h>

#include <math.h>

typedef enum frontier_scene { FRONTIER_BLOBS, FRONTIER_FLAT, FRONTIER_MAZE } frontier_scene;

typedef struct frontier_problem {
    frontier f; // first, since variants see only this
    int64_t neighbours, stride;
    const char *spacing_text, *frame;
    frontier_scene scene;
    double walls, seeded;
    double spacing[3];        // x, y, z
    ob_volume volume;         // the input's shape and geometry, without its values
    uint16_t *levels, *seeds; // from files, until `fill` takes them
} frontier_problem;

// The level of an intensity, where `least` and `most` bound those that aren't NaN.
static inline uint16_t frontier_level(double value, double least, double most) {
    if (isnan(value))
        return FRONTIER_WALL;
    return most > least ? (uint16_t)floor((value - least) * FRONTIER_TOP_LEVEL / (most - least) + 0.5) : 0;
}

static inline double frontier_distance(uint64_t key) {
    return key == FRONTIER_FAR ? INFINITY : (double)(key >> FRONTIER_LABEL_BITS);
}

// scene.c
void frontier_generate(const frontier_problem *p, uint64_t seed, uint16_t *levels, uint16_t *seeds);
// One seed in each octant, labelled 1 to 8, or on the next voxel that isn't a wall. There must be one.
void frontier_place_seeds(const frontier *f, const uint16_t *levels, uint16_t *seeds);

// files.c
ob_status frontier_load(void *problem, ob_paths paths, bool solving);
ob_status frontier_can_save(ob_paths paths);
ob_status frontier_save(const void *problem, void *const *result, ob_paths paths);

// check.c. Volumes of up to this many voxels are compared with Dijkstra's keys; larger ones are certified.
enum { FRONTIER_REFERENCE_VOXELS = 1 << 21, FRONTIER_HEAP_BYTES_EACH = 20 };
ob_status frontier_reference(const void *problem, void *const *input, int64_t steps, void *keys);
ob_status frontier_check(const void *problem, const ob_answer *answer, double *max_error);
// As frontier_check, by the certificate at any size.
ob_status frontier_certify(const frontier_problem *p, const ob_answer *answer, double *max_error);

#endif
