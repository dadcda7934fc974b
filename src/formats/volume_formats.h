// The formats behind ob_volume_read and ob_volume_write.
#ifndef OFFBENCH_IO_VOLUME_FORMATS_H
#define OFFBENCH_IO_VOLUME_FORMATS_H

#include "formats/dtype.h"

#include <offbench/host.h>
#include <offbench/volume.h>

// Deflate never packs more bytes than this into one, which bounds what a gzipped file can hold.
enum { OB_GZIP_MOST_RATIO = 1032 };

static inline size_t ob_volume_count(const ob_volume *volume) {
    return ob_size_mul(ob_size_mul(volume->size[0], volume->size[1]), volume->size[2]);
}

static inline size_t ob_voxel_bytes(ob_voxel_type type) {
    return type == OB_UINT16_VOXELS ? sizeof(uint16_t) : sizeof(double);
}

// Turns the frame that was asked for into one of `volume->frames`, or says why it isn't one.
ob_status ob_volume_choose_frame(const char *path, const ob_volume *volume, int64_t frame, size_t *chosen);

// Fails unless a file of `file_bytes`, which may unpack to `ratio` times that, can hold `needed_bytes`.
ob_status ob_volume_require_data(const char *path, const ob_volume *volume, size_t needed_bytes,
                                 size_t file_bytes, size_t ratio);

// Readers get a volume of 1×1×1 with one frame, and otherwise zeroed. The caller frees its values if they
// fail.
ob_status ob_nifti_read(const char *path, int64_t frame, ob_volume *volume);
ob_status ob_nrrd_read(const char *path, int64_t frame, ob_volume *volume);

// Turns the labels to lie on `of`, as ob_volume_read_labels describes.
ob_status ob_volume_align(const char *path, const char *of_path, const ob_volume *of, ob_volume *labels);

typedef struct ob_volume_output {
    const char *path;
    const ob_volume *like;
    ob_voxel_type type;
    const void *values;
} ob_volume_output;

ob_status ob_nifti_write(const ob_volume_output *out);
ob_status ob_nrrd_write(const ob_volume_output *out);

// Each fails, naming the missing package, in a build without the format's library.
ob_status ob_nifti_require(const char *path);
ob_status ob_nrrd_require(const char *path);

#endif
