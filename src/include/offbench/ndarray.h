// Arrays of any element type in files, read and written exactly. Every failure's message names the file, the
// place in it and the cause. <offbench/io.h> has shorter calls for arrays of floats.
#ifndef OFFBENCH_NDARRAY_H
#define OFFBENCH_NDARRAY_H

#include <offbench/io.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { OB_NDARRAY_MAX_RANK = 8 };

// An element's type, as NumPy spells it: {'i', 8} is int64. The byte order is the host's.
typedef struct ob_dtype {
    char kind;    // 'b' bool, 'i' signed, 'u' unsigned, 'f' floating, or 'V' a record of plain bytes
    size_t bytes; // 1 for bool; 1, 2, 4 or 8 for integers; 4 or 8 for floats; any for records
} ob_dtype;

// A dense array in C order: the last axis is contiguous.
typedef struct ob_ndarray {
    ob_dtype type;
    int rank;
    size_t shape[OB_NDARRAY_MAX_RANK];
    void *values; // for free()
} ob_ndarray;

// The number of elements, or SIZE_MAX if that overflows.
size_t ob_ndarray_count(const ob_ndarray *array);

// Reads a .npy file, a member of an .npz archive, a PNG or a table of numbers, as `type`. A name that ends in
// .gz is unpacked. `options` may be NULL. On failure there is nothing to free.
//
// - Floats are rounded once, and a finite value that overflows is refused.
// - Integers and bool take only the values that they hold exactly.
// - Records come from a NumPy structured or void array whose elements have exactly that size.
// - A zeroed `type` keeps the file's own; but float16 becomes float32, and long double, a PNG or a table
//   float64.
ob_status ob_ndarray_read(const char *path, const ob_read_options *options, ob_dtype type, ob_ndarray *array);

// Writes .npy, whatever the path's extension, through ob_file_replace. Records become NumPy's void type.
ob_status ob_npy_write(const char *path, const ob_ndarray *array);

// The names of an .npz archive's arrays, without ".npy", in the archive's order and ended by NULL. One free()
// of `*names` frees them all.
ob_status ob_npz_list(const char *path, char ***names);

// Fails unless this build writes .npz and may write there, so that a bad name is refused before the work.
ob_status ob_npz_can_write(const char *path);

// Writes `count` arrays under their names, as numpy.savez does, through ob_file_replace.
ob_status ob_npz_write(const char *path, const char *const *names, const ob_ndarray *arrays, size_t count);

#ifdef __cplusplus
}
#endif
#endif
