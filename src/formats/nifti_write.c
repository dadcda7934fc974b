// Writes a single NIfTI file, gzipped or not: version 1, which every viewer reads, unless an axis is too
// long.
#include "formats/file.h"
#include "formats/volume_formats.h"

#ifdef OB_HAVE_NIFTI

#include <nifti2_io.h>
#include <zlib.h>

#include <unistd.h>

// NIfTI has metres, millimetres and micrometres. A volume in another unit is converted to the next of those
// below it, or else to micrometres.
static int convert_unit(ob_volume *v) {
    if (v->unit_m == 0)
        return v->placed ? NIFTI_UNITS_MM : NIFTI_UNITS_UNKNOWN;
    const int units = v->unit_m >= 1      ? NIFTI_UNITS_METER
                      : v->unit_m >= 1e-3 ? NIFTI_UNITS_MM
                                          : NIFTI_UNITS_MICRON;
    const double scale = v->unit_m / (units == NIFTI_UNITS_METER ? 1 : units == NIFTI_UNITS_MM ? 1e-3 : 1e-6);
    for (int i = 0; i < 3; i++) {
        v->spacing[i] *= scale;
        v->origin[i] *= scale;
        for (int axis = 0; axis < 3; axis++)
            v->axes[axis][i] *= scale;
    }
    return units;
}

// The geometry of a file in another format, as both of NIfTI's transforms.
static ob_nifti_frame frame_of(const ob_volume *like, int units) {
    ob_nifti_frame frame = {.handedness = 1, .units = units};
    if (!like->placed)
        return frame;
    nifti_dmat44 to_world = {{{0}}};
    for (int i = 0; i < 3; i++) {
        for (int axis = 0; axis < 3; axis++)
            to_world.m[i][axis] = like->axes[axis][i];
        to_world.m[i][3] = like->origin[i];
    }
    memcpy(frame.rows, to_world.m, sizeof frame.rows);
    double *q = frame.quaternion, *offset = frame.offset;
    nifti_dmat44_to_quatern(to_world, q, q + 1, q + 2, offset, offset + 1, offset + 2, NULL, NULL, NULL,
                            &frame.handedness);
    frame.qform_code = frame.sform_code = NIFTI_XFORM_SCANNER_ANAT;
    return frame;
}

static nifti_image image_of(const ob_volume_output *out) {
    ob_volume converted = *out->like;
    const int units = convert_unit(&converted);
    const ob_volume *like = &converted;
    const ob_nifti_frame frame = like->nifti.present ? like->nifti : frame_of(like, units);
    const bool spaced = like->spacing[0] > 0;
    nifti_image image = {
        .ndim = like->rank,
        .nx = (int64_t)like->size[0],
        .ny = (int64_t)like->size[1],
        .nz = (int64_t)like->size[2],
        .nt = 1,
        .nu = 1,
        .nv = 1,
        .nw = 1,
        .dx = spaced ? like->spacing[0] : 1,
        .dy = spaced ? like->spacing[1] : 1,
        .dz = spaced ? like->spacing[2] : 1,
        .datatype = out->type == OB_UINT16_VOXELS ? DT_UINT16 : DT_FLOAT64,
        .nbyper = (int)ob_voxel_bytes(out->type),
        .scl_slope = 1,
        .nifti_type = NIFTI_FTYPE_NIFTI1_1,
        .xyz_units = frame.units,
        .qform_code = frame.qform_code,
        .sform_code = frame.sform_code,
        .quatern_b = frame.quaternion[0],
        .quatern_c = frame.quaternion[1],
        .quatern_d = frame.quaternion[2],
        .qoffset_x = frame.offset[0],
        .qoffset_y = frame.offset[1],
        .qoffset_z = frame.offset[2],
        .qfac = frame.handedness,
    };
    memcpy(image.sto_xyz.m, frame.rows, sizeof frame.rows);
    return image;
}

static ob_status write_image(FILE *file, const void *content) {
    const ob_volume_output *out = content;
    nifti_image image = image_of(out);
    const bool second = image.nx > INT16_MAX || image.ny > INT16_MAX || image.nz > INT16_MAX;
    union {
        unsigned char bytes[sizeof(nifti_2_header) + 4]; // with four zeros for "no extensions"
        nifti_1_header one;
        nifti_2_header two;
    } header = {{0}};
    const size_t header_bytes = (second ? sizeof header.two : sizeof header.one) + 4;
    image.iname_offset = (int64_t)header_bytes;
    if (second ? nifti_convert_nim2n2hdr(&image, &header.two) : nifti_convert_nim2n1hdr(&image, &header.one))
        return ob_fail(OB_FAILED, "%s: nifticlib can't make a header for this volume", out->path);
    if (second)
        memcpy(header.two.magic, "n+2\0\r\n\032\n", sizeof header.two.magic);

    // T writes without gzip. Level 1, since distances hardly shrink and labels do at any level.
    const int descriptor = dup(fileno(file));
    gzFile stream = gzdopen(descriptor, ob_has_extension(out->path, ".gz") ? "wb1" : "wbT");
    if (!stream) {
        (void)close(descriptor);
        return ob_file_write_error(out->path);
    }
    const size_t count = ob_volume_count(out->like);
    const bool written = gzfwrite(&header, header_bytes, 1, stream) == 1 &&
                         gzfwrite(out->values, ob_voxel_bytes(out->type), count, stream) == count;
    return gzclose(stream) == Z_OK && written ? OB_OK : ob_file_write_error(out->path);
}

ob_status ob_nifti_write(const ob_volume_output *out) {
    return ob_file_replace(out->path, write_image, out);
}

#else

ob_status ob_nifti_write(const ob_volume_output *out) {
    return ob_nifti_require(out->path);
}

#endif
