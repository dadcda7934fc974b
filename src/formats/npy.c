// The values of NumPy's .npy files.
#include "formats/npy.h"
#include "formats/file.h"
#include "formats/formats.h"

#include <string.h>

enum { CHUNK_BYTES = 1 << 15 };

// The index of the file's value number `number`.
static void find_index(const ob_ndarray *array, bool fortran, size_t number, size_t *index) {
    for (int i = 0; i < array->rank; i++) {
        const int axis = fortran ? i : array->rank - 1 - i;
        index[axis] = number % array->shape[axis];
        number /= array->shape[axis];
    }
}

// Where that value belongs.
static void *element_of(const ob_ndarray *array, bool fortran, size_t number) {
    size_t index[OB_NDARRAY_MAX_RANK], place = 0;
    find_index(array, fortran, number, index);
    for (int axis = 0; axis < array->rank; axis++)
        place = place * array->shape[axis] + index[axis];
    return ob_ndarray_at(array, place);
}

static ob_status refuse_value(const char *path, const ob_npy_layout *stored, const ob_ndarray *array,
                              size_t number, const unsigned char *item) {
    size_t index[OB_NDARRAY_MAX_RANK];
    find_index(array, stored->fortran, number, index);
    return ob_fail(OB_BAD_INPUT, "%s: the value %.*Lg at index [%s] %s", path,
                   array->type.kind == 'f' ? 6 : 20, ob_item_value(item, &stored->type),
                   ob_npy_join(index, array->rank).s, ob_dtype_misfit(array->type).s);
}

// A run of values lies evenly spaced in the array: the whole of it, or in Fortran order one line along axis
// 0.
static ob_status convert(FILE *file, const char *path, const ob_npy_layout *stored, ob_ndarray *array) {
    unsigned char chunk[CHUNK_BYTES];
    const size_t total = ob_ndarray_count(array), item_bytes = stored->type.bytes;
    const size_t run = stored->fortran && array->rank > 0 ? array->shape[0] : total;
    for (size_t done = 0; done < total;) {
        const size_t most = sizeof chunk / item_bytes, end = total - done < most ? total : done + most;
        OB_TRY(ob_file_read(file, path, "the values", chunk, (end - done) * item_bytes));
        for (const unsigned char *items = chunk; done < end;) {
            const size_t count = run - done % run < end - done ? run - done % run : end - done;
            const size_t fitted = ob_items_convert(items, &stored->type, count, array->type,
                                                   element_of(array, stored->fortran, done), total / run);
            done += fitted;
            items += fitted * item_bytes;
            if (fitted < count)
                return refuse_value(path, stored, array, done, items);
        }
    }
    return OB_OK;
}

static ob_status read_fortran_records(FILE *file, const char *path, ob_ndarray *array) {
    for (size_t number = 0, total = ob_ndarray_count(array); number < total; number++)
        OB_TRY(ob_file_read(file, path, "the values", element_of(array, true, number), array->type.bytes));
    return OB_OK;
}

// Settles a zeroed type, and fails if the stored values can't become the type that is wanted.
static ob_status choose_type(const char *path, const ob_item_type *stored, ob_dtype *type) {
    if (!type->kind)
        *type = stored->kind == 'f'
                    ? ob_element_type(stored->bytes <= sizeof(float) ? OB_FLOAT32 : OB_FLOAT64)
                    : (ob_dtype){stored->kind, stored->bytes};
    if (stored->kind == 'V' && type->kind != 'V')
        return ob_fail(OB_BAD_INPUT, "%s: holds structured records; save an array of real numbers", path);
    if (type->kind == 'V' && (stored->kind != 'V' || stored->bytes != type->bytes))
        return ob_fail(
            OB_BAD_INPUT,
            "%s: holds %s of %zu bytes, and records of %zu bytes are needed; save a structured array "
            "with the struct's fields, and align=True in its dtype",
            path, stored->kind == 'V' ? "records" : "numbers", stored->bytes, type->bytes);
    if (type->kind == 'V' && stored->swapped)
        return ob_fail(OB_BAD_INPUT,
                       "%s: its records aren't in this machine's byte order; save "
                       "a.astype(a.dtype.newbyteorder('='))",
                       path);
    return OB_OK;
}

static ob_status read_array(FILE *file, const char *path, size_t file_bytes, ob_ndarray *array) {
    ob_npy_layout stored = {0};
    OB_TRY(ob_npy_read_header(file, path, file_bytes, &stored, array));
    OB_TRY(choose_type(path, &stored.type, &array->type));
    OB_TRY(ob_ndarray_allocate(path, array));
    // Bool is converted, because a byte other than 0 or 1 is true to NumPy and undefined in C.
    const ob_dtype type = array->type;
    if (stored.type.kind == type.kind && stored.type.bytes == type.bytes && type.kind != 'b' &&
        !stored.type.swapped && !stored.fortran)
        return ob_file_read(file, path, "the values", array->values, ob_ndarray_count(array) * type.bytes);
    return type.kind == 'V' ? read_fortran_records(file, path, array) : convert(file, path, &stored, array);
}

ob_status ob_npy_read(const char *path, const ob_read_options *options, ob_ndarray *array) {
    FILE *file = NULL;
    size_t bytes = 0;
    const bool archive = ob_has_extension(path, ".npz");
    OB_TRY(archive ? ob_npz_open(path, options, &file, &bytes) : ob_file_open_unpacked(path, &file, &bytes));
    const bool named = archive && *ob_npz_wanted(options);
    const ob_status status = read_array(
        file, named ? ob_format("%s, array %s", path, ob_npz_wanted(options)).s : path, bytes, array);
    (void)fclose(file); // only read, so nothing can be lost
    return status;
}

ob_status ob_npy_require_writable(const char *path, const ob_ndarray *array) {
    if (array->rank < 0 || array->rank > OB_NDARRAY_MAX_RANK)
        return ob_fail(OB_BAD_INPUT, "%s: can't write an array of %d dimensions", path, array->rank);
    return ob_dtype_require(path, array->type);
}

typedef struct output {
    const char *path;
    const ob_ndarray *array;
} output;

static ob_status write_array(FILE *file, const void *content) {
    const output *out = content;
    const ob_npy_header header = ob_npy_make_header(out->array);
    const size_t count = ob_ndarray_count(out->array);
    if (fwrite(header.data, header.bytes, 1, file) != 1 ||
        (count > 0 && fwrite(out->array->values, out->array->type.bytes, count, file) != count))
        return ob_file_write_error(out->path);
    return OB_OK;
}

ob_status ob_npy_write(const char *path, const ob_ndarray *array) {
    OB_TRY(ob_npy_require_writable(path, array));
    return ob_file_replace(path, write_array, &(output){path, array});
}
