// NRRD, with its data attached or detached, through Teem.
#include "formats/file.h"
#include "formats/volume_formats.h"

#ifdef OB_HAVE_TEEM

#include <teem/nrrd.h>

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

// Teem gives a line for each function that failed, "[nrrd] function: cause", and the root cause last.
static ob_status teem_error(ob_status status, const char *path) {
    char *lines = biffGetDone(NRRD);
    if (!lines)
        return ob_fail(status, "%s: Teem failed without a message", path);
    for (size_t length = strlen(lines); length > 0 && lines[length - 1] == '\n';)
        lines[--length] = '\0';
    const char *last = strrchr(lines, '\n') ? strrchr(lines, '\n') : lines, *cause = strstr(last, ": ");
    ob_set_message("%s: %s: %s", path, status == OB_BAD_INPUT ? "truncated or malformed NRRD" : "can't write",
                   cause ? cause + 2 : last);
    free(lines);
    return status;
}

// The three-dimensional space that a space with time stands for.
static int without_time(int space) {
    switch (space) {
    case nrrdSpaceRightAnteriorSuperiorTime: return nrrdSpaceRightAnteriorSuperior;
    case nrrdSpaceLeftAnteriorSuperiorTime: return nrrdSpaceLeftAnteriorSuperior;
    case nrrdSpaceLeftPosteriorSuperiorTime: return nrrdSpaceLeftPosteriorSuperior;
    case nrrdSpaceScannerXYZTime: return nrrdSpaceScannerXYZ;
    case nrrdSpace3DRightHandedTime: return nrrdSpace3DRightHanded;
    case nrrdSpace3DLeftHandedTime: return nrrdSpace3DLeftHanded;
    default: return space;
    }
}

// Converts between a space and right-anterior-superior, either way. Like ITK, it takes a space that says
// nothing of anatomy for left-posterior-superior.
static void turn(int space, const double *from, int rank, double *to) {
    const bool right = space == nrrdSpaceRightAnteriorSuperior;
    const bool flips[3] = {!right, !right && space != nrrdSpaceLeftAnteriorSuperior, false};
    for (int i = 0; i < rank && i < 3; i++)
        to[i] = !isfinite(from[i]) ? 0 : flips[i] ? 0 - from[i] : from[i];
}

// The first spelling of each is the one that is written.
static const struct {
    const char *name;
    double metres;
} units[] = {{"m", 1},           {"cm", 1e-2},       {"mm", 1e-3},      {"um", 1e-6},      {"nm", 1e-9},
             {"\u00B5m", 1e-6},  {"\u03BCm", 1e-6},  {"micron", 1e-6},  {"microns", 1e-6}, {"micromet", 1e-6},
             {"millimet", 1e-3}, {"centimet", 1e-2}, {"nanomet", 1e-9}, {"met", 1}};

// 0 for none, or one that isn't a length. Names in full may end in -er, -re, -ers or -res.
static double metres_in(const char *unit) {
    for (size_t i = 0; unit && i < sizeof units / sizeof *units; i++) {
        const size_t length = strlen(units[i].name);
        if (strncasecmp(unit, units[i].name, length) == 0 &&
            (!unit[length] || units[i].name[length - 1] == 't'))
            return units[i].metres;
    }
    return 0;
}

// Each coordinate of the space has its own unit, or without a space each axis. All become the first one.
static void unify_units(Nrrd *nrrd, ob_volume *v) {
    for (unsigned i = 0; i < (v->placed ? nrrd->spaceDim : nrrd->dim); i++) {
        const double metres = metres_in(v->placed ? nrrd->spaceUnits[i] : nrrd->axis[i].units);
        v->unit_m = v->unit_m > 0 ? v->unit_m : metres;
        const double scale = metres > 0 ? metres / v->unit_m : 1;
        if (!v->placed) {
            nrrd->axis[i].spacing *= scale;
            continue;
        }
        nrrd->spaceOrigin[i] *= scale;
        for (unsigned axis = 0; axis < nrrd->dim; axis++)
            nrrd->axis[axis].spaceDirection[i] *= scale;
    }
}

static bool has_direction(const Nrrd *nrrd, unsigned axis) {
    return nrrd->spaceDim > 0 && isfinite(nrrd->axis[axis].spaceDirection[0]);
}

// An image with fewer than three axes gets the others at right angles, as a viewer gives them.
static void complete_axes(ob_volume *v) {
    if (v->rank < 2)
        v->axes[1][fabs(v->axes[0][1]) > fabs(v->axes[0][0]) ? 0 : 1] = -1;
    for (int i = 0; v->rank < 3 && i < 3; i++)
        v->axes[2][i] = (v->axes[0][(i + 1) % 3] * v->axes[1][(i + 2) % 3] -
                         v->axes[0][(i + 2) % 3] * v->axes[1][(i + 1) % 3]) /
                        (v->spacing[0] * v->spacing[1]);
}

// Sorts the file's axes into x, y, z and one of frames, and gives the stride of each in that order.
static ob_status describe(const char *path, Nrrd *nrrd, ob_volume *v, size_t strides[4]) {
    for (unsigned axis = 0; axis < nrrd->dim; axis++)
        v->placed |= has_direction(nrrd, axis);
    unify_units(nrrd, v);
    v->nrrd_space = without_time(nrrd->space);
    v->nrrd_space_rank = nrrd->spaceDim < 3 ? (int)nrrd->spaceDim : 3;
    v->spacing[0] = v->spacing[1] = v->spacing[2] = 1;
    size_t stride = 1;
    for (unsigned axis = 0; axis < nrrd->dim; stride *= nrrd->axis[axis++].size) {
        const NrrdAxisInfo *about = &nrrd->axis[axis];
        const bool spatial =
            about->kind == nrrdKindUnknown || about->kind == nrrdKindDomain || about->kind == nrrdKindSpace;
        if (v->rank < 3 && (v->placed ? has_direction(nrrd, axis) : spatial)) {
            double *step = v->axes[v->rank];
            turn(v->nrrd_space, about->spaceDirection, v->nrrd_space_rank, step);
            const double spacing = v->placed ? sqrt(step[0] * step[0] + step[1] * step[1] + step[2] * step[2])
                                   : isnan(about->spacing) ? 1
                                                           : fabs(about->spacing);
            if (!(spacing > 0 && isfinite(spacing)))
                return ob_fail(OB_BAD_INPUT, "%s: axis %u has a spacing of %g", path, axis, spacing);
            strides[v->rank] = stride;
            v->spacing[v->rank] = spacing;
            v->size[v->rank++] = about->size;
        } else if (about->size > 1) {
            if (v->frames > 1)
                return ob_fail(OB_BAD_INPUT, "%s: has %u axes, more than three of space and one of frames",
                               path, nrrd->dim);
            strides[3] = stride;
            v->frames = about->size;
        }
    }
    if (v->rank == 0 || nrrd->type == nrrdTypeBlock)
        return ob_fail(OB_BAD_INPUT, "%s: holds no numbers on axes of space", path);
    turn(v->nrrd_space, nrrd->spaceOrigin, v->nrrd_space_rank, v->origin);
    complete_axes(v);
    return OB_OK;
}

// Data in several files, or packed by more than gzip, has only the memory check.
static ob_status check_sizes(const char *path, const Nrrd *nrrd, const NrrdIoState *io,
                             const ob_volume *volume) {
    const size_t count = nrrdElementNumber(nrrd), bytes = ob_size_mul(count, nrrdElementSize(nrrd));
    struct stat about;
    if (io->dataFile && fstat(fileno(io->dataFile), &about) == 0 &&
        (io->encoding == nrrdEncodingGzip || !io->encoding->isCompression))
        OB_TRY(ob_volume_require_data(path, volume, io->encoding == nrrdEncodingAscii ? count : bytes,
                                      (size_t)about.st_size,
                                      io->encoding->isCompression ? OB_GZIP_MOST_RATIO : 1));
    return ob_host_require(ob_size_add(bytes, ob_size_mul(ob_volume_count(volume), sizeof(double))), path);
}

// Teem would take some other formats too, whatever the file's name.
static ob_status check_magic(const char *path) {
    FILE *file = NULL;
    size_t bytes = 0;
    char magic[4];
    OB_TRY(ob_file_open(path, &file, &bytes));
    const bool right = fread(magic, sizeof magic, 1, file) == 1 && memcmp(magic, "NRRD", sizeof magic) == 0;
    (void)fclose(file); // only read
    return right ? OB_OK : ob_fail(OB_BAD_INPUT, "%s: not a NRRD file: it doesn't start with NRRD", path);
}

// Lists a data file among the inputs. As in Teem, a relative name starts from the header's folder.
static ob_status add_data_file(const char *path, const NrrdIoState *io, const char *name) {
    if (strcmp(name, "-") == 0)
        return ob_fail(OB_BAD_INPUT, "%s: takes its data from standard input; save the data to a file", path);
    char whole[PATH_MAX];
    const bool relative = name[0] != '/' && io->path;
    struct stat about;
    if (snprintf(whole, sizeof whole, "%s%s%s", relative ? io->path : "", relative ? "/" : "", name) >=
            (int)sizeof whole ||
        stat(whole, &about) != 0)
        return ob_fail(OB_BAD_INPUT, "%s: can't find its data file %s", path, name);
    return ob_files_add(whole, &about);
}

// A detached header lists its data files, or numbers them by a printf format with one %d.
static ob_status add_data_files(const char *path, const NrrdIoState *io) {
    for (unsigned i = 0; i < io->dataFNArr->len; i++)
        OB_TRY(add_data_file(path, io, io->dataFN[i]));
    if (!io->dataFNFormat)
        return OB_OK;
    const char *percent = strchr(io->dataFNFormat, '%');
    char *end = NULL;
    const long width = percent ? strtol(percent + 1, &end, 10) : -1;
    if (width < 0 || width > NAME_MAX || *end != 'd' || strchr(end, '%') || io->dataFNStep == 0)
        return ob_fail(OB_BAD_INPUT,
                       "%s: the data files' name must have one %%d, such as %%03d, and no other %%", path);
    const int step = io->dataFNStep, stem = (int)(percent - io->dataFNFormat);
    for (long number = io->dataFNMin; step > 0 ? number <= io->dataFNMax : number >= io->dataFNMax;
         number += step)
        OB_TRY(add_data_file(path, io,
                             ob_format(percent[1] == '0' ? "%.*s%0*ld%s" : "%.*s%*ld%s", stem,
                                       io->dataFNFormat, (int)width, number, end + 1)
                                 .s));
    return OB_OK;
}

static ob_status read_nrrd(const char *path, int64_t frame, Nrrd *nrrd, NrrdIoState *io, ob_volume *volume) {
    OB_TRY(check_magic(path));
    nrrdStateVerboseIO = 0;
    io->skipData = io->keepNrrdDataFileOpen = AIR_TRUE;
    if (nrrdLoad(nrrd, path, io)) {
        io->dataFile = NULL; // closed already
        return teem_error(OB_BAD_INPUT, path);
    }
    OB_TRY(add_data_files(path, io));
    size_t strides[4] = {0}, chosen = 0;
    OB_TRY(describe(path, nrrd, volume, strides));
    OB_TRY(ob_volume_choose_frame(path, volume, frame, &chosen));
    OB_TRY(check_sizes(path, nrrd, io, volume));
    const size_t count = nrrdElementNumber(nrrd);
    if (nrrdLoad(nrrd, path, NULL))
        return teem_error(OB_BAD_INPUT, path);
    if (nrrdElementNumber(nrrd) != count)
        return ob_fail(OB_BAD_INPUT, "%s: changed while it was read", path);
    void *values = NULL;
    OB_TRY(ob_host_allocate(ob_volume_count(volume) * sizeof(double), path, &values));
    double *next = volume->values = values;
    for (size_t z = 0; z < volume->size[2]; z++)
        for (size_t y = 0; y < volume->size[1]; y++)
            for (size_t x = 0; x < volume->size[0]; x++)
                *next++ = nrrdDLookup[nrrd->type](nrrd->data, chosen * strides[3] + z * strides[2] +
                                                                  y * strides[1] + x * strides[0]);
    return OB_OK;
}

ob_status ob_nrrd_read(const char *path, int64_t frame, ob_volume *volume) {
    Nrrd *nrrd = nrrdNew();
    NrrdIoState *io = nrrdIoStateNew();
    ob_status status = nrrd && io ? OB_OK : ob_fail(OB_FAILED, "out of memory");
    if (status == OB_OK)
        status = read_nrrd(path, frame, nrrd, io, volume);
    if (io) {
        airFclose(io->dataFile);
        nrrdIoStateNix(io);
    }
    nrrdNuke(nrrd);
    return status;
}

// Teem frees the copies.
static bool name_units(const ob_volume *like, Nrrd *nrrd) {
    size_t unit = 0;
    while (unit < sizeof units / sizeof *units && units[unit].metres != like->unit_m)
        unit++;
    for (unsigned i = 0;
         unit < sizeof units / sizeof *units && i < (like->placed ? nrrd->spaceDim : nrrd->dim); i++) {
        char **name = like->placed ? &nrrd->spaceUnits[i] : &nrrd->axis[i].units;
        *name = airStrdup(units[unit].name);
        if (!*name)
            return false;
    }
    return true;
}

// Geometry from another format goes into left-posterior-superior space, as ITK and 3D Slicer write it.
static bool wrap(const ob_volume_output *out, Nrrd *nrrd) {
    const ob_volume *like = out->like;
    const bool foreign = like->placed && like->nrrd_space_rank == 0;
    const int rank = foreign ? 3 : like->rank, space_rank = foreign ? 3 : like->nrrd_space_rank;
    const int space = foreign ? nrrdSpaceLeftPosteriorSuperior : like->nrrd_space;
    const int type = out->type == OB_UINT16_VOXELS ? nrrdTypeUShort : nrrdTypeDouble;
    if (nrrdWrap_nva(nrrd, (void *)out->values, type, (unsigned)rank, like->size))
        return false;
    if (like->placed &&
        (space ? nrrdSpaceSet(nrrd, space) : nrrdSpaceDimensionSet(nrrd, (unsigned)space_rank)))
        return false;
    if (like->placed)
        turn(space, like->origin, space_rank, nrrd->spaceOrigin);
    for (int axis = 0; axis < rank; axis++) {
        nrrd->axis[axis].kind = nrrdKindDomain;
        if (like->placed)
            turn(space, like->axes[axis], space_rank, nrrd->axis[axis].spaceDirection);
        else if (like->spacing[axis] > 0)
            nrrd->axis[axis].spacing = like->spacing[axis];
    }
    return name_units(like, nrrd);
}

static ob_status write_nrrd(FILE *file, const void *content) {
    const ob_volume_output *out = content;
    Nrrd *nrrd = nrrdNew();
    NrrdIoState *io = nrrdIoStateNew();
    ob_status status = nrrd && io ? OB_OK : ob_fail(OB_FAILED, "out of memory");
    if (status == OB_OK) {
        io->format = nrrdFormatNRRD;
        io->encoding = nrrdEncodingGzip;
        io->zlibLevel = 1;
        if (!wrap(out, nrrd) || nrrdWrite(file, nrrd, io))
            status = teem_error(OB_FAILED, out->path);
    }
    if (io)
        nrrdIoStateNix(io);
    nrrdNix(nrrd);
    return status;
}

ob_status ob_nrrd_write(const ob_volume_output *out) {
    return ob_file_replace(out->path, write_nrrd, out);
}

ob_status ob_nrrd_require(const char *path) {
    (void)path;
    return OB_OK;
}

#else

ob_status ob_nrrd_require(const char *path) {
    return ob_fail(OB_BAD_INPUT, "%s: this build has no NRRD; install libteem-dev and configure again", path);
}

ob_status ob_nrrd_read(const char *path, int64_t frame, ob_volume *volume) {
    (void)frame, (void)volume;
    return ob_nrrd_require(path);
}

ob_status ob_nrrd_write(const ob_volume_output *out) {
    return ob_nrrd_require(out->path);
}

#endif
