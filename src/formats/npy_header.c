// The start of a .npy file: a magic string, a version, and a Python dictionary that describes the array.
#include "formats/file.h"
#include "formats/npy.h"

#include <offbench/host.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAGIC_BYTES = 6, MAX_HEADER_BYTES = 1 << 20, ALIGNMENT_BYTES = 64, MAX_NESTING = 32 };

static const char magic[] = "\x93NUMPY";
static const bool host_is_big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;

ob_text ob_npy_join(const size_t *numbers, int count) {
    ob_text text = {""};
    for (int i = 0; i < count; i++)
        text = ob_format("%s%s%zu", text.s, i ? ", " : "", numbers[i]);
    return text;
}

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

// Steps over `mark` and the spaces after it, if it comes next.
static bool take(const char **at, char mark) {
    if (**at != mark)
        return false;
    *at = skip_spaces(*at + 1);
    return true;
}

// Steps over a Python string, if one comes next.
static bool take_string(const char **at) {
    const char quote = **at;
    if (quote != '\'' && quote != '"')
        return false;
    const char *end = *at + 1;
    while (*end && *end != quote)
        end += *end == '\\' && end[1] ? 2 : 1;
    *at = end;
    return take(at, quote);
}

// A tuple of lengths. One that overflows becomes ULONG_MAX, which no file's size matches.
static ob_status parse_shape(const char *path, const char **at, ob_ndarray *array) {
    if (!*at || !take(at, '('))
        return bad_key(path, "shape");
    while (!take(at, ')')) {
        if (!isdigit((unsigned char)**at))
            return bad_key(path, "shape");
        if (array->rank == OB_NDARRAY_MAX_RANK)
            return ob_fail(OB_BAD_INPUT, "%s: the array has more than %d dimensions", path,
                           OB_NDARRAY_MAX_RANK);
        char *end;
        array->shape[array->rank++] = strtoul(*at, &end, 10);
        *at = skip_spaces(end + (*end == 'L')); // as Python 2 wrote integers
        if (!take(at, ',') && **at != ')')
            return bad_key(path, "shape");
    }
    return OB_OK;
}

// A quoted type such as '<f4'.
static ob_status parse_scalar(const char *path, const char **at, ob_item_type *type) {
    const char *text = *at + 1;
    if (!take_string(at))
        return bad_key(path, "descr");
    type->swapped = *text == (host_is_big_endian ? '<' : '>');
    text += strchr("<>|=", *text) != NULL;
    type->kind = *text;
    if (type->kind == 'O')
        return ob_fail(OB_BAD_INPUT, "%s: holds Python objects; save an array of real numbers", path);
    if (!isalpha((unsigned char)*text) || !isdigit((unsigned char)text[1]))
        return bad_key(path, "descr");
    type->bytes = ob_size_mul(strtoul(text + 1, NULL, 10), type->kind == 'U' ? 4 : 1);
    return OB_OK;
}

// A scalar, or a list of fields (name, type) or (name, type, shape), which is a record of their total size.
// NumPy lists a record's padding as fields without names.
// NOLINTNEXTLINE(misc-no-recursion): records nest, to MAX_NESTING
static ob_status parse_type(const char *path, const char **at, int depth, ob_item_type *type) {
    if (!*at || depth > MAX_NESTING)
        return bad_key(path, "descr");
    if (!take(at, '['))
        return parse_scalar(path, at, type);
    *type = (ob_item_type){.kind = 'V'};
    while (!take(at, ']')) {
        const bool named =
            take(at, '(') && (take(at, '(') // a title and a name
                                  ? take_string(at) && take(at, ',') && take_string(at) && take(at, ')')
                                  : take_string(at));
        if (!named || !take(at, ','))
            return bad_key(path, "descr");
        ob_item_type field = {0};
        ob_ndarray repeats = {0};
        OB_TRY(parse_type(path, at, depth + 1, &field));
        if (take(at, ',') && **at != ')')
            OB_TRY(parse_shape(path, at, &repeats));
        if (!take(at, ')') || (!take(at, ',') && **at != ']'))
            return bad_key(path, "descr");
        type->bytes = ob_size_add(type->bytes, ob_size_mul(field.bytes, ob_ndarray_count(&repeats)));
        type->swapped = type->swapped || field.swapped;
    }
    return OB_OK;
}

static ob_status require_known(const char *path, const ob_item_type *type) {
    const char *refused = type->kind == 'c'          ? "complex numbers"
                          : strchr("SU", type->kind) ? "text"
                          : strchr("Mm", type->kind) ? "dates or times"
                                                     : NULL;
    if (refused)
        return ob_fail(OB_BAD_INPUT, "%s: holds %s; save an array of real numbers", path, refused);
    const bool only_stored = type->kind == 'f' && (type->bytes == 2 || type->bytes == sizeof(long double));
    if (only_stored || ob_dtype_require(path, (ob_dtype){type->kind, type->bytes}) == OB_OK)
        return OB_OK;
    return ob_fail(OB_BAD_INPUT, "%s: can't read values of type '%c%zu'", path, type->kind, type->bytes);
}

static ob_status parse_header(const char *path, const char *header, ob_npy_layout *stored,
                              ob_ndarray *array) {
    const char *at = find_value(header, "descr");
    OB_TRY(parse_type(path, &at, 0, &stored->type));
    OB_TRY(require_known(path, &stored->type));
    at = find_value(header, "fortran_order");
    stored->fortran = at && strncmp(at, "True", 4) == 0;
    if (!stored->fortran && !(at && strncmp(at, "False", 5) == 0))
        return bad_key(path, "fortran_order");
    at = find_value(header, "shape");
    return parse_shape(path, &at, array);
}

static ob_status check_size(const char *path, size_t file_bytes, const ob_npy_layout *stored,
                            const ob_ndarray *array) {
    const size_t needed = ob_size_mul(ob_ndarray_count(array), stored->type.bytes);
    const size_t there = file_bytes - stored->start_bytes;
    if (needed == 0)
        return ob_fail(OB_BAD_INPUT, "%s: the array is empty: one of its dimensions is 0", path);
    if (needed > there)
        return ob_fail(OB_BAD_INPUT, "%s: truncated: the shape (%s) needs %s%zu bytes, and the file has %zu",
                       path, ob_npy_join(array->shape, array->rank).s, needed == SIZE_MAX ? "over " : "",
                       needed, there);
    if (needed < there)
        return ob_fail(OB_BAD_INPUT,
                       "%s: has %zu bytes after its array, such as a second numpy.save would leave; save the "
                       "array that you mean in a file of its own",
                       path, there - needed);
    return OB_OK;
}

ob_status ob_npy_read_header(FILE *file, const char *path, size_t file_bytes, ob_npy_layout *stored,
                             ob_ndarray *array) {
    unsigned char start[MAGIC_BYTES + 2] = {0};
    const size_t start_bytes = file_bytes < sizeof start ? file_bytes : sizeof start;
    OB_TRY(ob_file_read(file, path, "the header", start, start_bytes));
    if (memcmp(start, "PK\3\4", 4) == 0)
        return ob_fail(OB_BAD_INPUT, "%s: is a zip archive; if NumPy wrote it, give it the extension .npz",
                       path);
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
        return ob_fail(OB_BAD_INPUT, "%s: a header of %zu bytes is too long", path, bytes);

    void *header = NULL;
    OB_TRY(ob_host_allocate(bytes + 1, path, &header));
    ((char *)header)[bytes] = '\0';
    ob_status status = ob_file_read(file, path, "the header", header, bytes);
    if (status == OB_OK)
        status = parse_header(path, header, stored, array);
    free(header);
    return status == OB_OK ? check_size(path, file_bytes, stored, array) : status;
}

ob_npy_header ob_npy_make_header(const ob_ndarray *array) {
    const ob_dtype type = array->type;
    const bool ordered = type.kind != 'V' && type.bytes > 1;
    const ob_text text = ob_format("{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (%s%s), }",
                                   !ordered             ? '|'
                                   : host_is_big_endian ? '>'
                                                        : '<',
                                   type.kind, type.bytes, ob_npy_join(array->shape, array->rank).s,
                                   array->rank == 1 ? "," : "");
    // Spaces and a newline pad the header, so that the values are aligned.
    const size_t start = MAGIC_BYTES + 4, length = strlen(text.s);
    ob_npy_header header = {.bytes = ((start + length) / ALIGNMENT_BYTES + 1) * ALIGNMENT_BYTES};
    const size_t padded = header.bytes - start;
    const unsigned char version_and_length[] = {1, 0, padded & 255, padded >> 8 & 255};
    memset(header.data, ' ', header.bytes);
    memcpy(header.data, magic, MAGIC_BYTES);
    memcpy(header.data + MAGIC_BYTES, version_and_length, sizeof version_and_length);
    memcpy(header.data + start, text.s, length);
    header.data[header.bytes - 1] = '\n';
    return header;
}
