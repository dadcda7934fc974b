// Lays one volume's voxels on another's, where the two files store the same grid in different orders.
#include "formats/volume_formats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// How far apart two voxels may lie and be the same one, as a share of the finest spacing. It allows for
// headers in float32 and for directions printed with few digits.
static const double tolerance = 0.1;

// For each axis of the volume that is matched: which axis of the labels runs along it, and whether backwards.
typedef struct orientation {
    int axis[3];
    bool flipped[3];
} orientation;

// Whether the labels, read in this order, have each corner where `of` has it.
static bool coincide(const ob_volume *of, const ob_volume *labels, const orientation *o) {
    const double scale = of->unit_m > 0 && labels->unit_m > 0 ? labels->unit_m / of->unit_m : 1;
    const double most = tolerance * fmin(fmin(of->spacing[0], of->spacing[1]), of->spacing[2]);
    for (int axis = 0; axis < 3; axis++)
        if (labels->size[o->axis[axis]] != of->size[axis])
            return false;
    for (int corner = 0; corner < 8; corner++)
        for (int i = 0; i < 3; i++) {
            double here = of->origin[i], there = labels->origin[i];
            for (int axis = 0; axis < 3; axis++) {
                const bool far = corner >> axis & 1;
                const double last = (double)(of->size[axis] - 1);
                here += far ? last * of->axes[axis][i] : 0;
                there += far != o->flipped[axis] ? last * labels->axes[o->axis[axis]][i] : 0;
            }
            if (!(fabs(here - there * scale) <= most))
                return false;
        }
    return true;
}

static ob_status reorder(const char *path, const ob_volume *of, const orientation *o, ob_volume *labels) {
    void *memory = NULL;
    OB_TRY(ob_host_allocate(ob_volume_count(of) * sizeof(double), path, &memory));
    const size_t strides[3] = {1, labels->size[0], labels->size[0] * labels->size[1]};
    double *next = memory;
    size_t at[3];
    for (at[2] = 0; at[2] < of->size[2]; at[2]++)
        for (at[1] = 0; at[1] < of->size[1]; at[1]++)
            for (at[0] = 0; at[0] < of->size[0]; at[0]++) {
                size_t from = 0;
                for (int axis = 0; axis < 3; axis++)
                    from += strides[o->axis[axis]] *
                            (o->flipped[axis] ? of->size[axis] - 1 - at[axis] : at[axis]);
                *next++ = labels->values[from];
            }
    free(labels->values);
    labels->values = memory;
    memcpy(labels->size, of->size, sizeof labels->size);
    return OB_OK;
}

ob_status ob_volume_align(const char *path, const char *of_path, const ob_volume *of, ob_volume *labels) {
    static const int orders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    const bool placed = of->placed && labels->placed;
    for (int i = 0; placed && i < 6 * 8; i++) {
        const int *order = orders[i / 8];
        const orientation o = {{order[0], order[1], order[2]}, {i & 1, (i & 2) != 0, (i & 4) != 0}};
        if (coincide(of, labels, &o))
            return i == 0 ? OB_OK : reorder(path, of, &o, labels);
    }
    const size_t *size = labels->size;
    if (memcmp(size, of->size, sizeof of->size) != 0)
        return ob_fail(OB_BAD_INPUT,
                       "%s: its shape (z, y, x) is (%zu, %zu, %zu), and that of %s is (%zu, %zu, %zu)", path,
                       size[2], size[1], size[0], of_path, of->size[2], of->size[1], of->size[0]);
    if (placed)
        return ob_fail(
            OB_BAD_INPUT,
            "%s: its header puts the voxels elsewhere than those of %s, by more than flips and swaps of "
            "axes; resample it onto that volume's grid, or save it as .npy (z, y, x) to match voxels by "
            "index",
            path, of_path);
    return OB_OK;
}
