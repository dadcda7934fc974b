// The formats behind ob_array_read and ob_array_write.
#ifndef OFFBENCH_IO_FORMATS_H
#define OFFBENCH_IO_FORMATS_H

#include <offbench/host.h>
#include <offbench/io.h>

#include <math.h>

// Readers get a zeroed array with its element set. The caller frees its values if they fail.
ob_status ob_npy_read(const char *path, ob_array *array);
ob_status ob_png_read(const char *path, ob_array *array);
ob_status ob_grid_read(const char *path, ob_array *array);

ob_status ob_npy_write(const char *path, const ob_array *array);
ob_status ob_png_write(const char *path, const ob_array *array);

// Fails, naming the missing package, in a build without libpng.
ob_status ob_png_require(const char *path);

static inline size_t ob_element_bytes(ob_element element) {
    return element == OB_FLOAT32 ? sizeof(float) : sizeof(double);
}

// The number of values, or SIZE_MAX if that overflows.
static inline size_t ob_array_count(const ob_array *array) {
    size_t count = 1;
    for (int axis = 0; axis < array->rank; axis++)
        count = ob_size_mul(count, array->shape[axis]);
    return count;
}

static inline ob_status ob_array_allocate(const char *path, ob_array *array) {
    const size_t bytes = ob_size_mul(ob_array_count(array), ob_element_bytes(array->element));
    return ob_host_allocate(bytes, path, &array->values);
}

static inline double ob_array_get(const ob_array *array, size_t index) {
    return array->element == OB_FLOAT32 ? (double)((const float *)array->values)[index]
                                        : ((const double *)array->values)[index];
}

// False if a finite value overflows the element. A long double holds every source type exactly, so the
// value is rounded once.
static inline bool ob_array_set(ob_array *array, size_t index, long double value) {
    if (array->element == OB_FLOAT32)
        ((float *)array->values)[index] = (float)value;
    else
        ((double *)array->values)[index] = (double)value;
    return !isinf(ob_array_get(array, index)) || isinf(value);
}

#endif
