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

// Reads a .npy file, a PNG or a table of numbers, converted to `element`.
ob_status ob_array_read(const char *path, ob_element element, ob_array *array);

// Fails unless ob_array_write knows the path's format, so that a bad name is refused before the work.
ob_status ob_array_can_write(const char *path);

// Writes .npy or PNG, by the path's extension, through ob_file_replace.
ob_status ob_array_write(const char *path, const ob_array *array);

// Whether the path ends in `extension` (".npy"), in any letter case.
bool ob_has_extension(const char *path, const char *extension);

// Has `write` fill a temporary file, then renames that to `path`. A failure leaves `path` as it was.
ob_status ob_file_replace(const char *path, ob_status (*write)(FILE *file, const void *content),
                          const void *content);

#ifdef __cplusplus
}
#endif
#endif
