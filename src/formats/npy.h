// What NumPy's .npy files and the .npz archives of them share.
#ifndef OFFBENCH_IO_NPY_H
#define OFFBENCH_IO_NPY_H

#include "formats/dtype.h"

#include <string.h>

// How the file stores its values.
typedef struct ob_npy_layout {
    ob_item_type type;
    bool fortran;
    size_t start_bytes;
} ob_npy_layout;

// Sets the rank and shape of a zeroed `array`, and checks that its values fill the rest of the file.
ob_status ob_npy_read_header(FILE *file, const char *path, size_t file_bytes, ob_npy_layout *stored,
                             ob_ndarray *array);

// All that comes before the values, which are in the host's byte order. It has room for any shape.
typedef struct ob_npy_header {
    size_t bytes;
    unsigned char data[512];
} ob_npy_header;

ob_npy_header ob_npy_make_header(const ob_ndarray *array);

// Fails unless the array's type and rank are ones that ob_ndarray allows.
ob_status ob_npy_require_writable(const char *path, const ob_ndarray *array);

// The member of an archive that the options name, or "".
static inline const char *ob_npz_wanted(const ob_read_options *options) {
    return options && options->array && strcmp(options->array, OB_UNSET) != 0 ? options->array : "";
}

// A shape or an index: "3, 4".
ob_text ob_npy_join(const size_t *numbers, int count);

#endif
