// A user's scan and seeds in, and labels and distances out.
#include "problem.h"

#include <offbench/host.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// For "[%zu][%zu][%zu]".
#define PLACE(v, i) (i) / (v)->size[0] / (v)->size[1], (i) / (v)->size[0] % (v)->size[1], (i) % (v)->size[0]

static size_t count_of(const frontier_problem *p) {
    return (size_t)frontier_voxels(&p->f);
}

static ob_status parse_frame(const char *text, int64_t *frame) {
    *frame = OB_NO_FRAME;
    if (strcmp(text, "none") == 0)
        return OB_OK;
    char *end = NULL;
    errno = 0;
    *frame = strtoll(text, &end, 10);
    if (errno || end == text || *end || *frame < 0)
        return ob_fail(OB_BAD_INPUT, "frame: '%s' isn't a whole number from 0", text);
    return OB_OK;
}

static ob_status take_levels(frontier_problem *p, const char *path, int64_t frame) {
    const ob_volume *v = &p->volume;
    if (frame > 0 && v->frames == 1)
        return ob_fail(OB_BAD_INPUT, "%s: is a single volume, and has no frame %lld", path, (long long)frame);
    p->f.nx = (int64_t)v->size[0];
    p->f.ny = (int64_t)v->size[1];
    p->f.nz = (int64_t)v->size[2];
    const size_t count = count_of(p);
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        const double value = v->values[i];
        if (fabs(value) > 1e304)
            return ob_fail(OB_BAD_INPUT, "%s: voxel [%zu][%zu][%zu] is %g, which has no level; a wall is NaN",
                           path, PLACE(v, i), value);
        least = value < least ? value : least;
        most = value > most ? value : most;
    }
    if (least > most)
        return ob_fail(OB_BAD_INPUT, "%s: every voxel is NaN, so there is no place for a seed", path);
    void *levels = NULL;
    OB_TRY(ob_host_allocate(count * sizeof *p->levels, path, &levels));
    p->levels = levels;
    for (size_t i = 0; i < count; i++)
        p->levels[i] = frontier_level(v->values[i], least, most);
    return OB_OK;
}

static ob_status take_seeds(frontier_problem *p, ob_paths paths, const ob_volume *v) {
    const size_t count = count_of(p);
    size_t seeds = 0, on_walls = 0;
    for (size_t i = 0; i < count; i++) {
        const double label = v->values[i];
        const char *fault = label < 0               ? "negative"
                            : label > UINT16_MAX    ? "too high"
                            : isnan(label)          ? "not a number"
                            : label != floor(label) ? "fractional"
                                                    : NULL;
        if (fault)
            return ob_fail(OB_BAD_INPUT,
                           "%s: the label %.9g at [%zu][%zu][%zu] is %s; labels are whole numbers from 1 to "
                           "65535, and 0 is unlabelled",
                           paths.second, label, PLACE(v, i), fault);
        p->seeds[i] = p->levels[i] == FRONTIER_WALL ? 0 : (uint16_t)label;
        seeds += label > 0;
        on_walls += label > p->seeds[i];
    }
    if (seeds == on_walls)
        return ob_fail(OB_BAD_INPUT, "%s: no seeds: %s", paths.second,
                       seeds ? "every label lies on a NaN voxel, which is a wall" : "every voxel is 0");
    if (on_walls)
        ob_note("%s: leaving out %zu of %zu seeds, which lie on NaN voxels", paths.second, on_walls, seeds);
    return OB_OK;
}

ob_status frontier_load(void *problem, ob_paths paths, bool solving) {
    frontier_problem *p = problem;
    if (!paths.main)
        return ob_fail(OB_BAD_INPUT, "--seeds needs the volume that they belong to, with --input");
    if (solving && !paths.second)
        return ob_fail(OB_BAD_INPUT,
                       "%s: no seeds; give --seeds FILE, of the same shape with 0 for unlabelled",
                       paths.main);
    int64_t frame = 0;
    OB_TRY(parse_frame(p->frame, &frame));
    OB_TRY(ob_volume_read(paths.main, frame, &p->volume));
    ob_status status = take_levels(p, paths.main, frame);
    free(p->volume.values);
    p->volume.values = NULL;
    OB_TRY(status);

    void *seeds = NULL;
    OB_TRY(ob_host_allocate(count_of(p) * sizeof *p->seeds, "the seeds", &seeds));
    p->seeds = memset(seeds, 0, count_of(p) * sizeof *p->seeds);
    if (!paths.second) {
        ob_note("%s: no --seeds, so placing a seed in each octant", paths.main);
        frontier_place_seeds(&p->f, p->levels, p->seeds);
        return OB_OK;
    }
    ob_volume labels;
    OB_TRY(ob_volume_read_labels(paths.second, frame, paths.main, &p->volume, &labels));
    status = take_seeds(p, paths, &labels);
    free(labels.values);
    return status;
}

ob_status frontier_can_save(ob_paths paths) {
    OB_TRY(ob_volume_can_write(paths.main));
    return paths.second ? ob_volume_can_write(paths.second) : OB_OK;
}

ob_status frontier_save(const void *problem, void *const *result, ob_paths paths) {
    const frontier_problem *p = problem;
    const ob_volume generated = {.size = {(size_t)p->f.nx, (size_t)p->f.ny, (size_t)p->f.nz}, .rank = 3};
    ob_volume like = p->volume.rank ? p->volume : generated;
    // The user's spacing sets the costs, but labels overlay a file only with that file's own.
    if (!p->volume.rank)
        memcpy(like.spacing, p->spacing, sizeof like.spacing);
    OB_TRY(ob_volume_write(paths.main, &like, OB_UINT16_VOXELS, result[FRONTIER_LABELS]));
    if (!paths.second)
        return OB_OK;
    const uint64_t *keys = result[FRONTIER_KEYS];
    void *distances = NULL;
    OB_TRY(ob_host_allocate(count_of(p) * sizeof(double), "the distances", &distances));
    for (size_t i = 0; i < count_of(p); i++)
        ((double *)distances)[i] = frontier_distance(keys[i]);
    const ob_status status = ob_volume_write(paths.second, &like, OB_FLOAT64_VOXELS, distances);
    free(distances);
    return status;
}
