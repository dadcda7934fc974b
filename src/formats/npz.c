// NumPy's .npz: a zip archive of .npy files, through libzip.
#include "formats/file.h"
#include "formats/npy.h"

#include <offbench/host.h>

#ifdef OB_HAVE_ZIP
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

enum { CHUNK_BYTES = 1 << 16, SHOWN_NAMES = 8 };

static const char suffix[] = ".npy";

static ob_status open_archive(const char *path, zip_t **archive) {
    FILE *file = NULL;
    size_t bytes = 0;
    OB_TRY(ob_file_open(path, &file, &bytes));
    (void)fclose(file); // only looked at
    int code = 0;
    *archive = zip_open(path, ZIP_RDONLY, &code);
    if (*archive)
        return OB_OK;
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    ob_set_message("%s: truncated, or not an .npz archive: %s", path, zip_error_strerror(&error));
    zip_error_fini(&error);
    return OB_BAD_INPUT;
}

// The member's file name if it is an array, else NULL.
static const char *array_file(zip_t *archive, zip_int64_t index) {
    const char *name = zip_get_name(archive, (zip_uint64_t)index, 0);
    const char *dot = name ? strrchr(name, '.') : NULL;
    return dot && strcmp(dot, suffix) == 0 ? name : NULL;
}

static ob_status list_arrays(const char *path, zip_t *archive, char ***names) {
    const zip_int64_t members = zip_get_num_entries(archive, 0);
    size_t count = 0, text_bytes = 0;
    for (zip_int64_t i = 0; i < members; i++) {
        const char *name = array_file(archive, i);
        count += name != NULL;
        text_bytes += name ? strlen(name) : 0;
    }
    void *memory = NULL;
    OB_TRY(ob_host_allocate((count + 1) * sizeof(char *) + text_bytes, path, &memory));
    char **next = *names = (char **)memory;
    char *text = (char *)(next + count + 1);
    for (zip_int64_t i = 0; i < members; i++) {
        const char *name = array_file(archive, i);
        if (!name)
            continue;
        *next++ = text;
        text = mempcpy(text, name, strlen(name) - strlen(suffix));
        *text++ = '\0';
    }
    *next = NULL;
    return OB_OK;
}

ob_status ob_npz_list(const char *path, char ***names) {
    zip_t *archive = NULL;
    OB_TRY(open_archive(path, &archive));
    const ob_status status = list_arrays(path, archive, names);
    zip_discard(archive);
    return status;
}

static ob_status choose_array(const char *path, const ob_read_options *options, char *const *names,
                              const char **chosen) {
    const char *wanted = ob_npz_wanted(options);
    if (!names[0])
        return ob_fail(OB_BAD_INPUT, "%s: the archive holds no .npy file", path);
    ob_text list = {""};
    for (size_t i = 0; names[i]; i++) {
        *chosen = names[i];
        if (*wanted ? strcmp(names[i], wanted) == 0 : !names[1])
            return OB_OK;
        if (i <= SHOWN_NAMES)
            list = ob_format("%s%s%.60s", list.s, i ? ", " : "", i < SHOWN_NAMES ? names[i] : "...");
    }
    if (*wanted)
        return ob_fail(OB_BAD_INPUT, "%s: has no array named %s, only %s", path, wanted, list.s);
    return ob_fail(OB_BAD_INPUT, "%s: holds several arrays (%s); %s", path, list.s,
                   options ? "choose one with --set array=NAME"
                           : "save the one that you mean with numpy.save");
}

typedef struct member {
    zip_t *archive;
    zip_file_t *file;
} member;

static ssize_t read_member(void *opened, char *to, size_t bytes) {
    const zip_int64_t count = zip_fread(((member *)opened)->file, to, bytes);
    if (count < 0)
        errno = EIO;
    return count;
}

static int close_member(void *opened) {
    member *m = opened;
    if (m->file)
        (void)zip_fclose(m->file); // only read, so nothing can be lost
    zip_discard(m->archive);
    free(m);
    return 0;
}

static ob_status start_member(const char *path, const char *name, member *m) {
    if (m->file)
        (void)zip_fclose(m->file); // only read, so nothing can be lost
    m->file = zip_fopen(m->archive, ob_format("%s%s", name, suffix).s, 0);
    return m->file ? OB_OK
                   : ob_fail(OB_BAD_INPUT, "%s: can't read %s: %s", path, name, zip_strerror(m->archive));
}

// A first pass tests the checksum and finds the true size, before any memory is taken on the header's word.
static ob_status open_member(const char *path, const char *name, member *m, FILE **file, size_t *bytes) {
    OB_TRY(start_member(path, name, m));
    char chunk[CHUNK_BYTES];
    zip_int64_t count;
    for (*bytes = 0; (count = zip_fread(m->file, chunk, sizeof chunk)) > 0;)
        *bytes += (size_t)count;
    if (count < 0)
        return ob_fail(OB_BAD_INPUT, "%s: the array %s is damaged: %s", path, name,
                       zip_file_strerror(m->file));
    OB_TRY(start_member(path, name, m));
    *file = fopencookie(m, "r", (cookie_io_functions_t){.read = read_member, .close = close_member});
    return *file ? OB_OK : ob_fail(OB_FAILED, "%s: can't read: %s", path, strerror(errno));
}

ob_status ob_npz_open(const char *path, const ob_read_options *options, FILE **file, size_t *bytes) {
    member *m = calloc(1, sizeof *m);
    if (!m)
        return ob_fail(OB_TOO_BIG, "%s: out of host memory", path);
    char **names = NULL;
    const char *name = NULL;
    ob_status status = open_archive(path, &m->archive);
    if (status == OB_OK)
        status = list_arrays(path, m->archive, &names);
    if (status == OB_OK)
        status = choose_array(path, options, names, &name);
    if (status == OB_OK)
        status = open_member(path, name, m, file, bytes);
    free((void *)names);
    if (status != OB_OK)
        (void)close_member(m);
    return status;
}

// A libzip source that is an empty archive and writes to a stream, which ob_file_replace then renames.
typedef struct sink {
    FILE *file;
    zip_error_t error;
} sink;

static zip_int64_t checked(sink *to, zip_int64_t result) {
    if (result < 0)
        zip_error_set(&to->error, ZIP_ER_WRITE, errno);
    return result;
}

static zip_int64_t serve(void *context, void *data, zip_uint64_t bytes, zip_source_cmd_t command) {
    sink *to = context;
    const zip_source_args_seek_t *seek = data;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_STAT: zip_stat_init(data); return sizeof(zip_stat_t);
    case ZIP_SOURCE_ERROR: return zip_error_to_data(&to->error, data, bytes);
    case ZIP_SOURCE_WRITE:
        return checked(to, fwrite(data, 1, bytes, to->file) == bytes ? (zip_int64_t)bytes : -1);
    case ZIP_SOURCE_SEEK_WRITE: return checked(to, fseeko(to->file, seek->offset, seek->whence));
    case ZIP_SOURCE_TELL_WRITE: return checked(to, ftello(to->file));
    default: return 0;
    }
}

typedef struct output {
    const char *path;
    const char *const *names;
    const ob_ndarray *arrays;
    size_t count;
    ob_npy_header *headers; // libzip reads them, and the values, when the archive is closed
} output;

static bool add_array(zip_t *archive, const output *out, size_t i) {
    const ob_ndarray *array = &out->arrays[i];
    out->headers[i] = ob_npy_make_header(array);
    const zip_buffer_fragment_t parts[] = {{out->headers[i].data, out->headers[i].bytes},
                                           {array->values, ob_ndarray_count(array) * array->type.bytes}};
    zip_source_t *source = zip_source_buffer_fragment(archive, parts, parts[1].length ? 2 : 1, 0);
    const zip_int64_t index =
        source ? zip_file_add(archive, ob_format("%s%s", out->names[i], suffix).s, source, ZIP_FL_ENC_UTF_8)
               : -1;
    if (index < 0)
        zip_source_free(source);
    return index >= 0 && zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0) == 0;
}

static ob_status write_archive(FILE *file, const void *content) {
    const output *out = content;
    sink to = {.file = file};
    zip_error_init(&to.error);
    zip_source_t *source = zip_source_function_create(serve, &to, &to.error);
    zip_t *archive = source ? zip_open_from_source(source, ZIP_TRUNCATE, &to.error) : NULL;
    bool written = archive != NULL;
    for (size_t i = 0; written && i < out->count; i++)
        written = add_array(archive, out, i);
    written = written && zip_close(archive) == 0;
    if (!written) {
        ob_set_message("%s: can't write: %s", out->path,
                       archive ? zip_strerror(archive) : zip_error_strerror(&to.error));
        zip_discard(archive);
    }
    if (!archive)
        zip_source_free(source);
    zip_error_fini(&to.error);
    return written ? OB_OK : OB_FAILED;
}

ob_status ob_npz_can_write(const char *path) {
    return ob_file_can_replace(path);
}

ob_status ob_npz_write(const char *path, const char *const *names, const ob_ndarray *arrays, size_t count) {
    if (count == 0)
        return ob_fail(OB_BAD_INPUT, "%s: there are no arrays to write", path);
    for (size_t i = 0; i < count; i++)
        OB_TRY(ob_npy_require_writable(path, &arrays[i]));
    void *headers = NULL;
    OB_TRY(ob_host_allocate(ob_size_mul(count, sizeof(ob_npy_header)), path, &headers));
    const ob_status status =
        ob_file_replace(path, write_archive, &(output){path, names, arrays, count, headers});
    free(headers);
    return status;
}

#else

ob_status ob_npz_can_write(const char *path) {
    return ob_fail(OB_BAD_INPUT, "%s: this build has no .npz; install libzip-dev and configure again", path);
}

ob_status ob_npz_list(const char *path, char ***names) {
    (void)names;
    return ob_npz_can_write(path);
}

ob_status ob_npz_open(const char *path, const ob_read_options *options, FILE **file, size_t *bytes) {
    (void)options, (void)file, (void)bytes;
    return ob_npz_can_write(path);
}

ob_status ob_npz_write(const char *path, const char *const *names, const ob_ndarray *arrays, size_t count) {
    (void)names, (void)arrays, (void)count;
    return ob_npz_can_write(path);
}

#endif
