// Arrays of numbers in files. Every failure's message names the file, the place in it and the cause.
#ifndef OFFBENCH_IO_H
#define OFFBENCH_IO_H

#include <offbench/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { OB_MAX_RANK = 4 };

typedef enum ob_element { OB_FLOAT32, OB_FLOAT64 } ob_element;

// A dense array in C order: the last axis is contiguous.
typedef struct ob_array {
    ob_element element;
    int rank;
    size_t shape[OB_MAX_RANK];
    void *values; // for free()
} ob_array;

typedef enum ob_whether { OB_UNSAID, OB_YES, OB_NO } ob_whether;
typedef enum ob_decimal_mark { OB_DECIMAL_UNSAID, OB_DECIMAL_POINT, OB_DECIMAL_COMMA } ob_decimal_mark;
typedef enum ob_empty_cells { OB_EMPTY_UNSAID, OB_EMPTY_NAN, OB_EMPTY_SKIP } ob_empty_cells;

// The value of a parameter that the user hasn't set.
#define OB_UNSET "unset"

// What the user says of a file that could mean two things. All zero says nothing, and such a file is then
// refused. The message advises `--set header=yes` and the like if the reader was given options, and a change
// to the file if it was given NULL. <offbench/read_params.h> declares those parameters.
typedef struct ob_read_options {
    const char *array;   // the member of an .npz archive; NULL, "" or OB_UNSET if it has only one
    ob_whether header;   // whether a table's first row names its columns
    ob_whether index;    // whether a table's first column labels its rows
    ob_whether comments; // whether lines that start with # or % are comments
    ob_decimal_mark decimal;
    ob_empty_cells empty; // what a grid's empty rows and empty last column are
} ob_read_options;

// Reads a .npy file, an .npz archive of one array, a PNG or a table of numbers, converted to `element`.
ob_status ob_array_read(const char *path, ob_element element, ob_array *array);

// Fails unless ob_array_write knows the path's format, so that a bad name is refused before the work.
ob_status ob_array_can_write(const char *path);

// Writes .npy or PNG, by the path's extension, through ob_file_replace.
ob_status ob_array_write(const char *path, const ob_array *array);

// Whether the path ends in `extension` (".npy"), in any letter case.
bool ob_has_extension(const char *path, const char *extension);

// The same, but also true of the gzipped file: "a.npy.gz".
bool ob_has_format(const char *path, const char *extension);

// Has `write` fill a temporary file, then renames that to `path`. A failure leaves `path` as it was.
ob_status ob_file_replace(const char *path, ob_status (*write)(FILE *file, const void *content),
                          const void *content);

#ifdef __cplusplus
}
#endif
#endif
