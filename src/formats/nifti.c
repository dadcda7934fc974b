// Reads NIfTI 1 and 2 and Analyze. nifticlib interprets the header, but the voxels are read here: it would
// turn NaN into 0, and open another file of the same stem in place of the one that was named.
#include "formats/file.h"
#include "formats/volume_formats.h"

#ifdef OB_HAVE_NIFTI

#include <nifti2_io.h>
#include <zlib.h>

#include <float.h>
#include <limits.h>
#include <math.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 16 };

// zlib reads a file that isn't gzipped as it is.
typedef struct stream {
    char path[PATH_MAX];
    gzFile file;
    size_t file_bytes;
} stream;

static ob_status open_stream(stream *s) {
    FILE *file = NULL;
    OB_TRY(ob_file_open(s->path, &file, &s->file_bytes));
    (void)fclose(file); // only looked at
    s->file = gzopen(s->path, "rbe");
    return s->file ? OB_OK : ob_fail(OB_FAILED, "%s: can't open it", s->path);
}

static ob_status stream_error(const stream *s, const char *part) {
    int error = Z_OK;
    const char *cause = strrchr(gzerror(s->file, &error), ':');
    if (error == Z_OK || error == Z_BUF_ERROR)
        return ob_fail(OB_BAD_INPUT, "%s: truncated: the file ends inside %s", s->path, part);
    return ob_fail(OB_BAD_INPUT, "%s: damaged inside %s%s", s->path, part, cause ? cause : "");
}

static ob_status read_stream(const stream *s, const char *part, void *to, size_t bytes) {
    return gzread(s->file, to, (unsigned)bytes) == (int)bytes ? OB_OK : stream_error(s, part);
}

// Names the file of a pair that has the three letters `part`, in the case of `path`, gzipped or not.
static ob_status name_part(const char *path, const char *part, stream *s) {
    const int length = (int)strlen(path) - (ob_has_extension(path, ".gz") ? 3 : 0), stem = length - 3;
    if (snprintf(s->path, sizeof s->path, "%s", path) + 3 >= (int)sizeof s->path)
        return ob_fail(OB_BAD_INPUT, "%s: the name is too long", path);
    if (strncasecmp(path + stem, part, 3) == 0 || strncasecmp(path + stem, "nii", 3) == 0)
        return OB_OK;
    const bool upper = isupper((unsigned char)path[stem]);
    for (int i = 0; i < 3; i++)
        s->path[stem + i] = (char)(upper ? toupper(part[i]) : part[i]);
    memcpy(s->path + length, upper ? ".GZ" : ".gz", 4);
    const bool zipped = access(s->path, F_OK) == 0;
    s->path[length] = '\0';
    if (zipped && (path[length] || access(s->path, F_OK) != 0))
        s->path[length] = '.';
    return OB_OK;
}

static bool is_either_way(int32_t stored, uint32_t size) {
    return (uint32_t)stored == size || __builtin_bswap32((uint32_t)stored) == size;
}

// nifticlib would print its own complaint about these, or take an empty axis for one voxel.
static ob_status check_header(const char *path, const int64_t dim[8], int datatype) {
    if (dim[0] < 1 || dim[0] > 7)
        return ob_fail(OB_BAD_INPUT, "%s: the header's dim[0] is %lld, not 1 to 7", path, (long long)dim[0]);
    size_t count = 1;
    for (int axis = 1; axis <= dim[0]; axis++) {
        if (dim[axis] < (axis <= 3))
            return ob_fail(OB_BAD_INPUT, "%s: the header's dim[%d] is %lld", path, axis,
                           (long long)dim[axis]);
        if (axis > 4 && dim[axis] > 1)
            return ob_fail(OB_BAD_INPUT, "%s: has %lld values for each voxel (dim[%d]); save one of them",
                           path, (long long)dim[axis], axis);
        count = ob_size_mul(count, dim[axis] ? (size_t)dim[axis] : 1);
    }
    if (count > INT64_MAX / 16)
        return ob_fail(OB_BAD_INPUT, "%s: the header's dim has more voxels than any file holds", path);
    if (!nifti_is_inttype(datatype) && datatype != DT_FLOAT32 && datatype != DT_FLOAT64 &&
        datatype != DT_FLOAT128)
        return ob_fail(OB_BAD_INPUT, "%s: can't read voxels of datatype %d (%s); save real numbers", path,
                       datatype, nifti_datatype_string(datatype));
    if (datatype == DT_RGB24 || datatype == DT_RGBA32)
        return ob_fail(OB_BAD_INPUT, "%s: holds colours; save one channel", path);
    return OB_OK;
}

static ob_status read_header(const stream *s, nifti_image **image) {
    union {
        nifti_1_header one;
        nifti_2_header two;
    } stored = {0}, native;
    OB_TRY(read_stream(s, "the header", &stored, sizeof stored.one));
    const bool second = is_either_way(stored.one.sizeof_hdr, sizeof stored.two);
    if (!second && !is_either_way(stored.one.sizeof_hdr, sizeof stored.one))
        return ob_fail(OB_BAD_INPUT,
                       "%s: not a NIfTI file: it doesn't start with a header size of 348 or 540", s->path);
    if (second)
        OB_TRY(read_stream(s, "the header", (char *)&stored + sizeof stored.one,
                           sizeof stored.two - sizeof stored.one));
    if (second && NIFTI_VERSION(stored.two) != 2)
        return ob_fail(OB_BAD_INPUT, "%s: the header has NIfTI-2's size, but not its magic, n+2 or ni2",
                       s->path);
    native = stored;
    if (native.one.sizeof_hdr != (int)(second ? sizeof stored.two : sizeof stored.one))
        swap_nifti_header(&native, second ? 2 : 1);
    int64_t dim[8];
    for (int i = 0; i < 8; i++)
        dim[i] = second ? native.two.dim[i] : native.one.dim[i];
    OB_TRY(check_header(s->path, dim, second ? native.two.datatype : native.one.datatype));
    const double offset = second ? (double)native.two.vox_offset : (double)native.one.vox_offset;
    if (!(offset >= 0 && offset < INT_MAX))
        return ob_fail(OB_BAD_INPUT, "%s: the header's vox_offset is %g", s->path, offset);
    nifti_set_debug_level(0);
    *image = second ? nifti_convert_n2hdr2nim(stored.two, NULL) : nifti_convert_n1hdr2nim(stored.one, NULL);
    if (!*image)
        return ob_fail(OB_BAD_INPUT, "%s: the NIfTI header is invalid", s->path);
    // In a single file, four bytes about extensions always follow the header.
    const int64_t least = (int64_t)(second ? sizeof stored.two : sizeof stored.one) + 4;
    const bool single = ob_has_extension(s->path, ".nii") || ob_has_extension(s->path, ".nii.gz");
    (*image)->iname_offset = single && (int64_t)offset < least ? least : (int64_t)offset;
    return OB_OK;
}

static void describe(const nifti_image *image, ob_volume *volume) {
    volume->rank = image->ndim < 3 ? (int)image->ndim : 3;
    volume->frames = image->ndim > 3 ? (size_t)image->nt : 1;
    volume->placed = image->sform_code > 0 || image->qform_code > 0;
    volume->unit_m = image->xyz_units == NIFTI_UNITS_METER    ? 1
                     : image->xyz_units == NIFTI_UNITS_MM     ? 1e-3
                     : image->xyz_units == NIFTI_UNITS_MICRON ? 1e-6
                                                              : 0;
    volume->nifti = (ob_nifti_frame){
        .present = true,
        .qform_code = image->qform_code,
        .sform_code = image->sform_code,
        .units = image->xyz_units,
        .quaternion = {image->quatern_b, image->quatern_c, image->quatern_d},
        .offset = {image->qoffset_x, image->qoffset_y, image->qoffset_z},
        .handedness = image->qfac,
    };
    memcpy(volume->nifti.rows, image->sto_xyz.m, sizeof volume->nifti.rows);
    const nifti_dmat44 *to_world = image->sform_code > 0 ? &image->sto_xyz : &image->qto_xyz;
    for (int axis = 0; axis < 3; axis++) {
        const double spacing = fabs(image->pixdim[axis + 1]);
        volume->size[axis] = axis < volume->rank ? (size_t)image->dim[axis + 1] : 1;
        volume->spacing[axis] = spacing > 0 && isfinite(spacing) ? spacing : 1;
        volume->origin[axis] = to_world->m[axis][3];
        for (int i = 0; i < 3; i++)
            volume->axes[axis][i] = to_world->m[i][axis];
    }
}

static ob_item_type item_type(const nifti_image *image) {
    const int type = image->datatype;
    const bool is_unsigned = type == DT_UINT8 || type == DT_UINT16 || type == DT_UINT32 || type == DT_UINT64;
    return (ob_item_type){(char)(is_unsigned              ? 'u'
                                 : nifti_is_inttype(type) ? 'i'
                                                          : 'f'),
                          (size_t)image->nbyper, image->byteorder != nifti_short_order()};
}

// Reads on to the end of a gzipped file, where its checksum is, and of the frames that weren't chosen.
static ob_status read_rest(const stream *s, size_t end_bytes) {
    unsigned char chunk[CHUNK_BYTES];
    if (gzdirect(s->file))
        return OB_OK;
    while (gzread(s->file, chunk, sizeof chunk) > 0) {
    }
    int error = Z_OK;
    (void)gzerror(s->file, &error);
    return error == Z_OK && gztell(s->file) >= (z_off_t)end_bytes ? OB_OK : stream_error(s, "the voxels");
}

static ob_status read_voxels(const stream *s, const nifti_image *image, size_t frame, ob_volume *volume) {
    const ob_item_type type = item_type(image);
    const size_t count = ob_volume_count(volume), start_bytes = (size_t)image->iname_offset;
    const size_t end_bytes = start_bytes + volume->frames * count * type.bytes;
    OB_TRY(ob_volume_require_data(s->path, volume, end_bytes, s->file_bytes,
                                  gzdirect(s->file) ? 1 : OB_GZIP_MOST_RATIO));
    void *values = NULL;
    OB_TRY(ob_host_allocate(count * sizeof(double), s->path, &values));
    volume->values = values;
    if (gzseek(s->file, (z_off_t)(start_bytes + frame * count * type.bytes), SEEK_SET) < 0)
        return stream_error(s, "the voxels");
    // nifticlib has made 0 of a slope or an intercept that isn't finite.
    const double slope = image->scl_slope != 0 ? image->scl_slope : 1;
    const double intercept = image->scl_slope != 0 ? image->scl_inter : 0;
    // The slope and intercept are float32, so a value is also off by their rounding.
    if (type.kind != 'f' && (slope != 1 || intercept != 0))
        volume->value_step = fabs(slope) + FLT_EPSILON * fabs(intercept);
    unsigned char chunk[CHUNK_BYTES];
    for (size_t done = 0; done < count;) {
        const size_t items =
            count - done < CHUNK_BYTES / type.bytes ? count - done : CHUNK_BYTES / type.bytes;
        OB_TRY(read_stream(s, "the voxels", chunk, items * type.bytes));
        double *voxels = volume->values + done;
        const ob_dtype doubles = ob_element_type(OB_FLOAT64);
        if (ob_items_convert(chunk, &type, items, doubles, voxels, 1) < items)
            return ob_fail(OB_BAD_INPUT, "%s: a voxel %s", s->path, ob_dtype_misfit(doubles).s);
        for (size_t i = 0; i < items; i++)
            voxels[i] = voxels[i] * slope + intercept;
        done += items;
    }
    return read_rest(s, end_bytes);
}

static ob_status read_pair(const char *path, int64_t frame, stream *header, stream *voxels,
                           nifti_image **image, ob_volume *volume) {
    OB_TRY(name_part(path, "hdr", header));
    OB_TRY(name_part(path, "img", voxels));
    OB_TRY(open_stream(header));
    OB_TRY(read_header(header, image));
    describe(*image, volume);
    size_t chosen = 0;
    OB_TRY(ob_volume_choose_frame(path, volume, frame, &chosen));
    OB_TRY(open_stream(voxels));
    return read_voxels(voxels, *image, chosen, volume);
}

ob_status ob_nifti_read(const char *path, int64_t frame, ob_volume *volume) {
    stream header = {0}, voxels = {0};
    nifti_image *image = NULL;
    const ob_status status = read_pair(path, frame, &header, &voxels, &image, volume);
    nifti_image_free(image);
    (void)gzclose(header.file); // only read, and it takes NULL
    (void)gzclose(voxels.file);
    return status;
}

ob_status ob_nifti_require(const char *path) {
    (void)path;
    return OB_OK;
}

#else

ob_status ob_nifti_require(const char *path) {
    return ob_fail(OB_BAD_INPUT, "%s: this build has no NIfTI; install libnifti2-dev and configure again",
                   path);
}

ob_status ob_nifti_read(const char *path, int64_t frame, ob_volume *volume) {
    (void)frame, (void)volume;
    return ob_nifti_require(path);
}

#endif
