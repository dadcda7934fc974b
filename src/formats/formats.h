// The formats behind ob_ndarray_read and ob_array_write.
#ifndef OFFBENCH_IO_FORMATS_H
#define OFFBENCH_IO_FORMATS_H

#include "formats/dtype.h"

#include <offbench/host.h>

#include <math.h>

// Readers get a zeroed array with its type set: a number's, except for ob_npy_read, which also reads .npz.
// The caller frees its values if they fail.
ob_status ob_npy_read(const char *path, const ob_read_options *options, ob_ndarray *array);
ob_status ob_png_read(const char *path, ob_ndarray *array);
// Reads labels: a palette's indices, or greys. Colours have no number, and are refused.
ob_status ob_png_read_labels(const char *path, ob_ndarray *array);
ob_status ob_grid_read(const char *path, const ob_read_options *options, ob_ndarray *array);

// For an array of floats.
ob_status ob_png_write(const char *path, const ob_ndarray *array);

// Fails, naming the missing package, in a build without libpng.
ob_status ob_png_require(const char *path);

static inline ob_status ob_ndarray_allocate(const char *path, ob_ndarray *array) {
    return ob_host_allocate(ob_size_mul(ob_ndarray_count(array), array->type.bytes), path, &array->values);
}

static inline void *ob_ndarray_at(const ob_ndarray *array, size_t index) {
    return (char *)array->values + index * array->type.bytes;
}

#endif
