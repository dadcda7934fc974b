// NumPy's .npy: a magic string, a version, a Python dictionary that describes the array, and the values.
#include "formats/file.h"
#include "formats/formats.h"
#include "formats/volume_formats.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAGIC_BYTES = 6,
    MAX_HEADER_BYTES = 1 << 20,
    ALIGNMENT_BYTES = 64,
    CHUNK_BYTES = 1 << 15,
    MAX_ITEM_BYTES = 16,
    TEXT_BYTES = 256,
};

static const char magic[] = "\x93NUMPY";
static const bool host_is_big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;

// How the file stores its values.
typedef struct layout {
    ob_item_type type;
    bool fortran;
    size_t start_bytes;
} layout;

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t\r\n");
}

// Where the value of a key starts, or NULL.
static const char *find_value(const char *header, const char *key) {
    for (const char *at = strstr(header, key); at; at = strstr(at + 1, key)) {
        const char *end = at + strlen(key);
        if (at == header || !strchr("'\"", at[-1]) || *end != at[-1])
            continue;
        end = skip_spaces(end + 1);
        if (*end == ':')
            return skip_spaces(end + 1);
    }
    return NULL;
}

static ob_status bad_key(const char *path, const char *key) {
    return ob_fail(OB_BAD_INPUT, "%s: the .npy header has no valid '%s'", path, key);
}

static const char *refused_kind(char kind) {
    switch (kind) {
    case 'c': return "complex numbers";
    case 'O': return "Python objects";
    case '[':
    case 'V': return "structured records";
    case 'S':
    case 'U': return "text";
    case 'M':
    case 'm': return "dates or times";
    default: return NULL;
    }
}

static ob_status parse_type(const char *path, const char *header, layout *stored) {
    const char *at = find_value(header, "descr");
    if (!at || (*at != '\'' && *at != '"' && *at != '['))
        return bad_key(path, "descr");
    const char opener = *at;
    if (opener != '[')
        at++;
    stored->type.swapped = *at == (host_is_big_endian ? '<' : '>');
    if (*at && strchr("<>|=", *at))
        at++;
    stored->type.kind = *at;
    const char *refused = refused_kind(*at);
    if (refused)
        return ob_fail(OB_BAD_INPUT, "%s: holds %s; save an array of real numbers", path, refused);
    if (!*at || !isdigit((unsigned char)at[1]))
        return bad_key(path, "descr");
    char *end;
    const size_t bytes = strtoul(at + 1, &end, 10);
    const bool wide = bytes == 2 || bytes == 4 || bytes == 8;
    const bool known = (*at == 'b' && bytes == 1) || ((*at == 'i' || *at == 'u') && (wide || bytes == 1)) ||
                       (*at == 'f' && (wide || bytes == sizeof(long double)));
    if (!known || *end != opener)
        return ob_fail(OB_BAD_INPUT, "%s: can't read values of type '%c%zu'", path, *at, bytes);
    stored->type.bytes = bytes;
    return OB_OK;
}

static ob_status parse_shape(const char *path, const char *header, ob_array *array) {
    const char *at = find_value(header, "shape");
    if (!at || *at != '(')
        return bad_key(path, "shape");
    for (at = skip_spaces(at + 1); *at != ')';) {
        if (!isdigit((unsigned char)*at))
            return bad_key(path, "shape");
        if (array->rank == OB_MAX_RANK)
            return ob_fail(OB_BAD_INPUT, "%s: the array has more than %d dimensions", path, OB_MAX_RANK);
        // A length that overflows becomes ULONG_MAX, which no file's size matches.
        char *end;
        array->shape[array->rank++] = strtoul(at, &end, 10);
        at = skip_spaces(end + (*end == 'L')); // as Python 2 wrote integers
        if (*at == ',')
            at = skip_spaces(at + 1);
        else if (*at != ')')
            return bad_key(path, "shape");
    }
    if (ob_array_count(array) == 0)
        return ob_fail(OB_BAD_INPUT, "%s: the array is empty: one of its dimensions is 0", path);
    return OB_OK;
}

static ob_status parse_header(const char *path, const char *header, layout *stored, ob_array *array) {
    OB_TRY(parse_type(path, header, stored));
    const char *order = find_value(header, "fortran_order");
    stored->fortran = order && strncmp(order, "True", 4) == 0;
    if (!stored->fortran && !(order && strncmp(order, "False", 5) == 0))
        return bad_key(path, "fortran_order");
    return parse_shape(path, header, array);
}

static ob_status read_header(FILE *file, const char *path, size_t file_bytes, layout *stored,
                             ob_array *array) {
    unsigned char start[MAGIC_BYTES + 2] = {0};
    const size_t start_bytes = file_bytes < sizeof start ? file_bytes : sizeof start;
    OB_TRY(ob_file_read(file, path, "the header", start, start_bytes));
    if (memcmp(start, "PK\3\4", 4) == 0)
        return ob_fail(OB_BAD_INPUT, "%s: is an .npz archive; save one array with numpy.save", path);
    if (memcmp(start, magic, MAGIC_BYTES) != 0)
        return ob_fail(OB_BAD_INPUT, "%s: not a .npy file: it doesn't start with \\x93NUMPY", path);
    const int version = start[MAGIC_BYTES];
    const size_t length_bytes = version == 1 ? 2 : 4;
    unsigned char length[4] = {0};
    OB_TRY(ob_file_read(file, path, "the header", length, length_bytes));
    if (version < 1 || version > 3)
        return ob_fail(OB_BAD_INPUT, "%s: .npy version %d is unknown; 1 to 3 are read", path, version);
    size_t bytes = 0;
    for (size_t i = 0; i < sizeof length; i++)
        bytes |= (size_t)length[i] << 8 * i;
    stored->start_bytes = sizeof start + length_bytes + bytes;
    if (stored->start_bytes > file_bytes)
        return ob_fail(OB_BAD_INPUT, "%s: truncated: the header takes %zu bytes, and the file has %zu", path,
                       stored->start_bytes, file_bytes);
    if (bytes > MAX_HEADER_BYTES)
        return ob_fail(OB_BAD_INPUT, "%s: a header of %zu bytes is too long for an array of numbers", path,
                       bytes);

    void *header = NULL;
    OB_TRY(ob_host_allocate(bytes + 1, path, &header));
    ((char *)header)[bytes] = '\0';
    ob_status status = ob_file_read(file, path, "the header", header, bytes);
    if (status == OB_OK)
        status = parse_header(path, header, stored, array);
    free(header);
    return status;
}

static float from_half(uint16_t bits) {
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    const float size = exponent == 31  ? (fraction ? NAN : INFINITY)
                       : exponent == 0 ? ldexpf((float)fraction, -24)
                                       : ldexpf((float)(fraction + 1024), exponent - 25);
    return bits >> 15 ? -size : size;
}

long double ob_item_value(const unsigned char *bytes, const ob_item_type *type) {
    union {
        unsigned char bytes[MAX_ITEM_BYTES];
        int8_t i1;
        int16_t i2;
        int32_t i4;
        int64_t i8;
        uint8_t u1;
        uint16_t u2;
        uint32_t u4;
        uint64_t u8;
        float f4;
        double f8;
        long double extended;
    } item = {{0}};
    const size_t size = type->bytes;
    for (size_t i = 0; i < size; i++)
        item.bytes[i] = bytes[type->swapped ? size - 1 - i : i];
    switch (type->kind) {
    case 'b': return item.u1 != 0;
    case 'i': return (long double)(size == 1 ? item.i1 : size == 2 ? item.i2 : size == 4 ? item.i4 : item.i8);
    case 'u': return (long double)(size == 1 ? item.u1 : size == 2 ? item.u2 : size == 4 ? item.u4 : item.u8);
    default:
        return size == 2 ? from_half(item.u2) : size == 4 ? item.f4 : size == 8 ? item.f8 : item.extended;
    }
}

// Writes "3, 4", which TEXT_BYTES always has room for.
static const char *join(const size_t *numbers, int count, char text[TEXT_BYTES]) {
    text[0] = '\0';
    for (int i = 0; i < count; i++) {
        const size_t used = strlen(text);
        (void)snprintf(text + used, TEXT_BYTES - used, "%s%zu", i ? ", " : "", numbers[i]);
    }
    return text;
}

// Steps `index` to the file's next value.
static void advance(size_t *index, const ob_array *array, bool fortran) {
    for (int i = 0; i < array->rank; i++) {
        const int axis = fortran ? i : array->rank - 1 - i;
        if (++index[axis] < array->shape[axis])
            return;
        index[axis] = 0;
    }
}

static ob_status convert(FILE *file, const char *path, const layout *stored, ob_array *array) {
    unsigned char chunk[CHUNK_BYTES];
    const size_t most = sizeof chunk / stored->type.bytes;
    size_t index[OB_MAX_RANK] = {0};
    for (size_t left = ob_array_count(array); left > 0;) {
        const size_t count = left < most ? left : most;
        OB_TRY(ob_file_read(file, path, "the values", chunk, count * stored->type.bytes));
        for (size_t i = 0; i < count; i++) {
            size_t place = 0;
            for (int axis = 0; axis < array->rank; axis++)
                place = place * array->shape[axis] + index[axis];
            const long double value = ob_item_value(chunk + i * stored->type.bytes, &stored->type);
            if (!ob_array_set(array, place, value)) {
                char text[TEXT_BYTES];
                return ob_fail(OB_BAD_INPUT, "%s: the value %Lg at index [%s] is too large for float%zu",
                               path, value, join(index, array->rank, text),
                               8 * ob_element_bytes(array->element));
            }
            advance(index, array, stored->fortran);
        }
        left -= count;
    }
    return OB_OK;
}

static ob_status read_array(FILE *file, const char *path, size_t file_bytes, ob_array *array) {
    layout stored = {0};
    OB_TRY(read_header(file, path, file_bytes, &stored, array));
    const size_t needed = ob_size_mul(ob_array_count(array), stored.type.bytes);
    const size_t there = file_bytes - stored.start_bytes;
    char text[TEXT_BYTES];
    if (needed > there)
        return ob_fail(OB_BAD_INPUT, "%s: truncated: the shape (%s) needs %s%zu bytes, and the file has %zu",
                       path, join(array->shape, array->rank, text), needed == SIZE_MAX ? "over " : "", needed,
                       there);
    OB_TRY(ob_array_allocate(path, array));
    if (needed < there)
        ob_note("%s: ignoring %zu bytes after the first array", path, there - needed);
    if (stored.type.kind == 'f' && stored.type.bytes == ob_element_bytes(array->element) &&
        !stored.type.swapped && !stored.fortran)
        return ob_file_read(file, path, "the values", array->values, needed);
    return convert(file, path, &stored, array);
}

ob_status ob_npy_read(const char *path, ob_array *array) {
    FILE *file;
    size_t bytes;
    OB_TRY(ob_file_open(path, &file, &bytes));
    const ob_status status = read_array(file, path, bytes, array);
    (void)fclose(file); // only read, so nothing can be lost
    return status;
}

typedef struct output {
    const char *path;
    const ob_array *array;
    char kind;
    size_t item_bytes;
} output;

static bool write_values(FILE *file, const ob_array *array, size_t size) {
    const size_t count = ob_array_count(array);
    if (!host_is_big_endian)
        return count == 0 || fwrite(array->values, size, count, file) == count;
    const unsigned char *bytes = array->values;
    for (size_t i = 0; i < count * size; i++)
        if (putc(bytes[i ^ (size - 1)], file) == EOF)
            return false;
    return true;
}

static ob_status write_array(FILE *file, const void *content) {
    const output *out = content;
    const ob_array *array = out->array;
    char shape[TEXT_BYTES];
    char header[2 * TEXT_BYTES];
    const int length = snprintf(
        header, sizeof header, "{'descr': '<%c%zu', 'fortran_order': False, 'shape': (%s%s), }", out->kind,
        out->item_bytes, join(array->shape, array->rank, shape), array->rank == 1 ? "," : "");
    // Spaces and a newline pad the header, so that the values are aligned.
    const int start = MAGIC_BYTES + 4;
    const int padded = ((start + length) / ALIGNMENT_BYTES + 1) * ALIGNMENT_BYTES - start;
    if (length < 0 ||
        fprintf(file, "%s%c%c%c%c%-*s\n", magic, 1, 0, padded & 255, padded >> 8, padded - 1, header) < 0 ||
        !write_values(file, array, out->item_bytes))
        return ob_file_write_error(out->path);
    return OB_OK;
}

ob_status ob_npy_write(const char *path, const ob_array *array) {
    const output out = {path, array, 'f', ob_element_bytes(array->element)};
    return ob_file_replace(path, write_array, &out);
}

ob_status ob_npy_write_volume(const ob_volume_output *volume) {
    const size_t *size = volume->like->size;
    const ob_array array = {
        .rank = 3, .shape = {size[2], size[1], size[0]}, .values = (void *)volume->values};
    const output out = {volume->path, &array, volume->type == OB_UINT16_VOXELS ? 'u' : 'f',
                        ob_voxel_bytes(volume->type)};
    return ob_file_replace(volume->path, write_array, &out);
}
