// Picks a volume's format by its extension, and holds what the formats share.
#include "formats/file.h"
#include "formats/formats.h"
#include "formats/volume_formats.h"

#include <stdlib.h>
#include <string.h>

ob_status ob_volume_choose_frame(const char *path, const ob_volume *volume, int64_t frame, size_t *chosen) {
    *chosen = 0;
    if (volume->frames == 1)
        return OB_OK;
    if (frame == OB_NO_FRAME)
        return ob_fail(OB_BAD_INPUT,
                       "%s: is a series of %zu volumes; choose one with --set frame=N, from 0 to %zu", path,
                       volume->frames, volume->frames - 1);
    if ((uint64_t)frame >= volume->frames)
        return ob_fail(OB_BAD_INPUT, "%s: has frames 0 to %zu, and no frame %lld", path, volume->frames - 1,
                       (long long)frame);
    *chosen = (size_t)frame;
    return OB_OK;
}

ob_status ob_volume_require_data(const char *path, const ob_volume *volume, size_t needed_bytes,
                                 size_t file_bytes, size_t ratio) {
    if (needed_bytes <= ob_size_mul(file_bytes, ratio))
        return OB_OK;
    return ob_fail(
        OB_BAD_INPUT,
        "%s: truncated: the header's %zu x %zu x %zu voxels need %s%zu bytes, and the file has %zu%s", path,
        volume->size[0], volume->size[1], volume->size[2], needed_bytes == SIZE_MAX ? "over " : "",
        needed_bytes, file_bytes, ratio > 1 ? ", compressed" : "");
}

// A fourth axis comes first and counts frames, unless it is a last axis of one channel.
static ob_status read_array(const char *path, int64_t frame, bool labels, ob_volume *volume) {
    ob_ndarray array = {.type = ob_element_type(OB_FLOAT64)};
    const ob_status status = labels && ob_has_format(path, ".png")
                                 ? ob_png_read_labels(path, &array)
                                 : ob_ndarray_read(path, NULL, array.type, &array);
    volume->values = array.values;
    OB_TRY(status);
    if (array.rank > 4)
        return ob_fail(OB_BAD_INPUT, "%s: the array has more than 4 dimensions", path);
    const int rank = array.rank - (array.rank == 4 && array.shape[0] > 1 && array.shape[3] == 1);
    volume->rank = rank < 1 ? 1 : rank > 3 ? 3 : rank;
    volume->frames = rank == 4 ? array.shape[0] : 1;
    for (int axis = 0; axis < rank && axis < 3; axis++)
        volume->size[axis] = array.shape[rank - 1 - axis];
    size_t chosen = 0;
    OB_TRY(ob_volume_choose_frame(path, volume, frame, &chosen));
    const size_t count = ob_volume_count(volume);
    if (chosen > 0)
        memcpy(volume->values, volume->values + chosen * count, count * sizeof(double));
    return OB_OK;
}

static bool is_single_nifti(const char *path) {
    return ob_has_extension(path, ".nii") || ob_has_extension(path, ".nii.gz");
}

static ob_status read_any(const char *path, int64_t frame, bool labels, ob_volume *volume) {
    *volume = (ob_volume){.size = {1, 1, 1}, .frames = 1};
    if (is_single_nifti(path) || ob_has_extension(path, ".hdr") || ob_has_extension(path, ".img") ||
        ob_has_extension(path, ".hdr.gz") || ob_has_extension(path, ".img.gz"))
        return ob_nifti_read(path, frame, volume);
    if (ob_has_extension(path, ".nrrd") || ob_has_extension(path, ".nhdr"))
        return ob_nrrd_read(path, frame, volume);
    if (ob_has_format(path, ".npy") || ob_has_extension(path, ".npz") || ob_has_format(path, ".png"))
        return read_array(path, frame, labels, volume);
    return ob_fail(
        OB_BAD_INPUT,
        "%s: a volume's name must end in .nii, .nii.gz, .hdr, .img, .nrrd, .nhdr, .npy, .npz or .png", path);
}

static ob_status keep_if_read(ob_status status, ob_volume *volume) {
    if (status != OB_OK) {
        free(volume->values);
        *volume = (ob_volume){0};
    }
    return status;
}

ob_status ob_volume_read(const char *path, int64_t frame, ob_volume *volume) {
    return keep_if_read(read_any(path, frame, false, volume), volume);
}

// Saving floats as scaled integers moves each by up to a step. A step of a half or more could hold a true
// half.
static void undo_scaling(ob_volume *labels) {
    const double step = labels->value_step;
    for (size_t i = 0, count = step > 0 && step < 0.5 ? ob_volume_count(labels) : 0; i < count; i++) {
        const double whole = round(labels->values[i]);
        if (fabs(labels->values[i] - whole) <= step)
            labels->values[i] = whole;
    }
}

ob_status ob_volume_read_labels(const char *path, int64_t frame, const char *of_path, const ob_volume *of,
                                ob_volume *labels) {
    OB_TRY(keep_if_read(read_any(path, frame, true, labels), labels));
    undo_scaling(labels);
    return keep_if_read(ob_volume_align(path, of_path, of, labels), labels);
}

ob_status ob_volume_can_write(const char *path) {
    if (is_single_nifti(path))
        OB_TRY(ob_nifti_require(path));
    else if (ob_has_extension(path, ".nrrd"))
        OB_TRY(ob_nrrd_require(path));
    else if (!ob_has_extension(path, ".npy"))
        return ob_fail(OB_BAD_INPUT, "%s: an output's name must end in .npy, .nii, .nii.gz or .nrrd", path);
    return ob_file_can_replace(path);
}

ob_status ob_volume_write(const char *path, const ob_volume *like, ob_voxel_type type, const void *values) {
    OB_TRY(ob_volume_can_write(path));
    const ob_volume_output out = {path, like, type, values};
    const ob_ndarray array = {.type = {type == OB_UINT16_VOXELS ? 'u' : 'f', ob_voxel_bytes(type)},
                              .rank = 3,
                              .shape = {like->size[2], like->size[1], like->size[0]},
                              .values = (void *)values};
    return is_single_nifti(path)             ? ob_nifti_write(&out)
           : ob_has_extension(path, ".nrrd") ? ob_nrrd_write(&out)
                                             : ob_npy_write(path, &array);
}
