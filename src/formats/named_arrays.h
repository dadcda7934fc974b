// Several arrays from one --input, each by its name: a folder with a file for each, an .npz archive with a
// member for each, a table with a column for each, or the file of the only one that is needed.
#ifndef OFFBENCH_IO_NAMED_ARRAYS_H
#define OFFBENCH_IO_NAMED_ARRAYS_H

#include <offbench/ndarray.h>

#include <stdint.h>

typedef struct ob_named_array {
    const char *name;
    ob_dtype type;
    bool required;
    int64_t row_length; // the elements in one of its rows: 1 for a vector, or -1 where the file decides

    bool found;
    bool has_header; // it is a whole table whose columns have names
    bool has_shape;  // unlike a column or a raw .bin file, which is given one dimension
    ob_ndarray array;
} ob_named_array;

// Each `array.values` is for free(), whatever comes back.
ob_status ob_read_named_arrays(const char *path, ob_named_array *arrays, size_t count);

#endif
