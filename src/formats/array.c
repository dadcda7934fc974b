// Picks an array's format by its extension.
#include "formats/file.h"
#include "formats/formats.h"

#include <stdlib.h>
#include <string.h>

size_t ob_ndarray_count(const ob_ndarray *array) {
    size_t count = 1;
    for (int axis = 0; axis < array->rank; axis++)
        count = ob_size_mul(count, array->shape[axis]);
    return count;
}

static ob_status read_any(const char *path, const ob_read_options *options, ob_ndarray *array) {
    if (array->type.kind)
        OB_TRY(ob_dtype_require(path, array->type));
    if (ob_has_format(path, ".npy") || ob_has_extension(path, ".npz"))
        return ob_npy_read(path, options, array);
    if (array->type.kind == 'V')
        return ob_fail(OB_BAD_INPUT, "%s: records are read from a structured array in .npy or .npz", path);
    if (!array->type.kind)
        array->type = ob_element_type(OB_FLOAT64);
    return ob_has_format(path, ".png") ? ob_png_read(path, array) : ob_grid_read(path, options, array);
}

ob_status ob_ndarray_read(const char *path, const ob_read_options *options, ob_dtype type,
                          ob_ndarray *array) {
    *array = (ob_ndarray){.type = type};
    const ob_status status = read_any(path, options, array);
    if (status != OB_OK) {
        free(array->values);
        *array = (ob_ndarray){.type = type};
    }
    return status;
}

ob_status ob_array_read(const char *path, ob_element element, ob_array *array) {
    *array = (ob_array){.element = element};
    ob_ndarray read;
    OB_TRY(ob_ndarray_read(path, NULL, ob_element_type(element), &read));
    if (read.rank > OB_MAX_RANK) {
        free(read.values);
        return ob_fail(OB_BAD_INPUT, "%s: the array has more than %d dimensions", path, OB_MAX_RANK);
    }
    array->rank = read.rank;
    array->values = read.values;
    memcpy(array->shape, read.shape, sizeof array->shape);
    return OB_OK;
}

ob_status ob_array_can_write(const char *path) {
    if (ob_has_extension(path, ".png"))
        OB_TRY(ob_png_require(path));
    else if (!ob_has_extension(path, ".npy"))
        return ob_fail(OB_BAD_INPUT, "%s: an output's name must end in .npy or .png", path);
    return ob_file_can_replace(path);
}

ob_status ob_array_write(const char *path, const ob_array *array) {
    OB_TRY(ob_array_can_write(path));
    ob_ndarray typed = {
        .type = ob_element_type(array->element), .rank = array->rank, .values = array->values};
    memcpy(typed.shape, array->shape, sizeof array->shape);
    return ob_has_extension(path, ".png") ? ob_png_write(path, &typed) : ob_npy_write(path, &typed);
}
