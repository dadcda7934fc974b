// Scans: three-dimensional arrays with a place in space. Every failure's message names the file and the
// cause.
#ifndef OFFBENCH_VOLUME_H
#define OFFBENCH_VOLUME_H

#include <offbench/io.h>

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// A NIfTI file's own account of its geometry, kept whole because viewers differ in which part they trust.
typedef struct ob_nifti_frame {
    bool present;
    int qform_code, sform_code, units;
    double quaternion[3], offset[3], handedness;
    double rows[3][4];
} ob_nifti_frame;

// Every triple is in the order x, y, z, where x is contiguous. A 2D image is one slice.
typedef struct ob_volume {
    size_t size[3];
    int rank;                        // how many of those axes the file has
    double spacing[3];               // all 0 if the format has none
    bool placed;                     // whether the next two are known
    double origin[3];                // the first voxel's centre, in right-anterior-superior coordinates
    double axes[3][3];               // for each axis, the step from one voxel to the next
    int nrrd_space, nrrd_space_rank; // a NRRD file's space as Teem numbers it, and its dimensions; or 0
    ob_nifti_frame nifti;
    size_t frames;     // how many volumes the file holds
    double *values;    // of one of them, for free()
    double unit_m;     // the unit of the spacing, origin and axes in metres, or 0 if the file doesn't say
    double value_step; // between the values that the file can hold, if it scales whole numbers; else 0
} ob_volume;

enum { OB_NO_FRAME = -1 };

typedef enum ob_voxel_type { OB_UINT16_VOXELS, OB_FLOAT64_VOXELS } ob_voxel_type;

// Reads NIfTI, NRRD, .npy or .npz (z, y, x) or PNG, by the path's extension. `frame` picks one volume of a
// series, from 0. A series is refused with OB_NO_FRAME, and a single volume stands for every frame.
ob_status ob_volume_read(const char *path, int64_t frame, ob_volume *volume);

// Reads labels that belong to the volume `of`, whose values aren't needed and whose file is `of_path`. Unlike
// ob_volume_read, it takes a PNG palette's indices, and rounds away what a NIfTI file's scaling added to
// whole numbers. If both files say where their voxels lie, the labels are flipped and their axes swapped to
// lie as those of `of` do. Any other difference in size or place is refused. Only `values` and `size` are
// turned.
ob_status ob_volume_read_labels(const char *path, int64_t frame, const char *of_path, const ob_volume *of,
                                ob_volume *labels);

// Fails unless ob_volume_write knows the path's format and may write there.
ob_status ob_volume_can_write(const char *path);

// Writes `values` with the size and geometry of `like`, as NIfTI, NRRD or .npy, through ob_file_replace.
ob_status ob_volume_write(const char *path, const ob_volume *like, ob_voxel_type type, const void *values);

#ifdef __cplusplus
}
#endif
#endif
