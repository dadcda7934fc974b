// Opening files to read them, and replacing them whole.
#include "formats/file.h"

#include <offbench/host.h>

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MAX_TEMPORARY_NAMES = 1000 };

typedef ob_status writer(FILE *file, const void *content);

static bool ends_in(const char *path, size_t length, const char *extension) {
    const size_t tail = strlen(extension);
    return length >= tail && strncasecmp(path + length - tail, extension, tail) == 0;
}

bool ob_has_extension(const char *path, const char *extension) {
    return ends_in(path, strlen(path), extension);
}

bool ob_has_format(const char *path, const char *extension) {
    return ends_in(path, strlen(path) - (ob_has_extension(path, ".gz") ? 3 : 0), extension);
}

ob_status ob_growable_reserve(ob_growable *buffer, size_t bytes, const char *what) {
    const size_t needed = ob_size_add(buffer->used_bytes, bytes);
    if (needed <= buffer->capacity_bytes)
        return OB_OK;
    const size_t capacity = ob_size_add(needed, needed / 2 + 64);
    OB_TRY(ob_host_require(capacity - buffer->capacity_bytes, what));
    void *data = realloc(buffer->data, capacity);
    if (!data)
        return ob_fail(OB_TOO_BIG, "%s: can't allocate %zu bytes of host memory", what, capacity);
    buffer->data = data;
    buffer->capacity_bytes = capacity;
    return OB_OK;
}

ob_status ob_growable_append(ob_growable *buffer, const void *from, size_t bytes, const char *what) {
    OB_TRY(ob_growable_reserve(buffer, bytes, what));
    if (bytes > 0)
        memcpy((char *)buffer->data + buffer->used_bytes, from, bytes);
    buffer->used_bytes += bytes;
    return OB_OK;
}

static ob_status cant(ob_status status, const char *verb, const char *path) {
    return ob_fail(status, "%s: can't %s: %s", path, verb, strerror(errno));
}

ob_status ob_file_write_error(const char *path) {
    return cant(OB_FAILED, "write", path);
}

ob_status ob_file_open(const char *path, FILE **file, size_t *bytes) {
    // Look before opening, which would block on a pipe.
    struct stat about;
    if (stat(path, &about) != 0)
        return cant(OB_BAD_INPUT, "read", path);
    if (S_ISDIR(about.st_mode))
        return ob_fail(OB_BAD_INPUT, "%s: is a folder, not a file", path);
    if (!S_ISREG(about.st_mode))
        return ob_fail(OB_BAD_INPUT, "%s: is a pipe or a device; save the data to a file first", path);
    if (about.st_size == 0)
        return ob_fail(OB_BAD_INPUT, "%s: the file is empty", path);
    OB_TRY(ob_files_add(path, &about));
    FILE *opened = fopen(path, "rbe");
    if (!opened)
        return cant(OB_BAD_INPUT, "read", path);
    *file = opened;
    *bytes = (size_t)about.st_size;
    return OB_OK;
}

ob_status ob_file_read(FILE *file, const char *path, const char *part, void *to, size_t bytes) {
    if (fread(to, 1, bytes, file) == bytes)
        return OB_OK;
    if (ferror(file))
        return cant(OB_FAILED, "read", path);
    return ob_fail(OB_BAD_INPUT, "%s: truncated: the file ends inside %s", path, part);
}

// The path of `name` in the folder that holds `path`. `to` may be `path`. Sets errno on failure.
static bool beside(const char *path, const char *name, char to[PATH_MAX]) {
    const char *slash = strrchr(path, '/');
    const size_t folder = slash && name[0] != '/' ? (size_t)(slash + 1 - path) : 0;
    const size_t bytes = strlen(name) + 1;
    if (folder + bytes > PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memmove(to, path, folder);
    memcpy(to + folder, name, bytes);
    return true;
}

// Unlike realpath(), this also follows a link to a file that doesn't exist yet. Sets errno on failure.
static bool follow_links(const char *path, char target[PATH_MAX]) {
    if (!beside("", path, target))
        return false;
    for (int links = 0; links < MAX_LINKS; links++) {
        char link[PATH_MAX];
        const ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0)
            return errno == EINVAL || errno == ENOENT;
        link[length] = '\0';
        if (!beside(target, link, target))
            return false;
    }
    errno = ELOOP;
    return false;
}

// The descriptor of standard output or error if it is this file, else -1. Redirected by a shell,
// /dev/stdout looks like any regular file, but replacing it would lose what else the program prints.
static int standard_stream(const struct stat *about) {
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        struct stat stream;
        if (fstat(descriptor, &stream) == 0 && stream.st_dev == about->st_dev &&
            stream.st_ino == about->st_ino)
            return descriptor;
    }
    return -1;
}

ob_status ob_file_can_replace(const char *path) {
    if (!*path)
        return ob_fail(OB_BAD_INPUT, "the output's name is empty");
    struct stat about;
    if (stat(path, &about) == 0) {
        if (S_ISDIR(about.st_mode))
            return ob_fail(OB_BAD_INPUT, "%s: is a folder, not a file", path);
        if (standard_stream(&about) >= 0)
            return OB_OK;
        // rename() would replace a read-only file without complaint.
        if (access(path, W_OK) != 0)
            return cant(OB_BAD_INPUT, "write", path);
        if (!S_ISREG(about.st_mode))
            return OB_OK;
    }
    char folder[PATH_MAX];
    if (!follow_links(path, folder) || !beside(folder, ".", folder))
        return cant(OB_BAD_INPUT, "write", path);
    if (access(folder, W_OK | X_OK) != 0)
        return cant(OB_BAD_INPUT, "write in its folder", path);
    return OB_OK;
}

// Closes `descriptor`, whatever happens.
static ob_status fill(int descriptor, bool sync, const char *path, writer *write, const void *content) {
    FILE *file = fdopen(descriptor, "wb");
    ob_status status = file ? write(file, content) : ob_file_write_error(path);
    if (status == OB_OK && (fflush(file) != 0 || ferror(file)))
        status = ob_file_write_error(path);
    // EINVAL is from a file system that has no fsync.
    if (status == OB_OK && sync && fsync(descriptor) != 0 && errno != EINVAL)
        status = ob_file_write_error(path);
    if ((file ? fclose(file) : close(descriptor)) != 0 && status == OB_OK)
        status = ob_file_write_error(path);
    return status;
}

static ob_status write_directly(const char *path, int stream, writer *write, const void *content) {
    if (stream == STDOUT_FILENO && fflush(stdout) != 0)
        return ob_file_write_error(path);
    const int descriptor = stream >= 0 ? fcntl(stream, F_DUPFD_CLOEXEC, 0) : open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return cant(OB_BAD_INPUT, "write", path);
    return fill(descriptor, false, path, write, content);
}

// Not mkstemp(): its mode ignores the umask, which can't be read without a race between threads.
static int create_temporary(const char *target, mode_t mode, char temporary[PATH_MAX]) {
    for (int attempt = 0; attempt < MAX_TEMPORARY_NAMES; attempt++) {
        char name[64];
        if (snprintf(name, sizeof name, ".offbench-%ld-%d.tmp", (long)getpid(), attempt) < 0 ||
            !beside(target, name, temporary))
            return -1;
        const int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
    return -1;
}

ob_status ob_file_replace(const char *path, writer *write, const void *content) {
    OB_TRY(ob_file_can_replace(path));
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    const int stream = exists ? standard_stream(&old) : -1;
    if (exists && (stream >= 0 || !S_ISREG(old.st_mode)))
        return write_directly(path, stream, write, content);

    char target[PATH_MAX];
    char temporary[PATH_MAX];
    const mode_t mode = exists ? old.st_mode & 0777 : 0666;
    const int descriptor = follow_links(path, target) ? create_temporary(target, mode, temporary) : -1;
    if (descriptor < 0)
        return ob_file_write_error(path);
    // Restores the bits that the umask took. A file system without permissions may decline.
    if (exists)
        (void)fchmod(descriptor, mode);
    ob_status status = fill(descriptor, true, path, write, content);
    if (status == OB_OK && rename(temporary, target) != 0)
        status = ob_file_write_error(path);
    if (status != OB_OK && unlink(temporary) != 0)
        ob_note("%s: can't remove this temporary file: %s", temporary, strerror(errno));
    return status;
}

typedef struct raw_file {
    const char *path;
    const void *bytes;
    size_t count;
} raw_file;

static ob_status write_raw(FILE *file, const void *content) {
    const raw_file *raw = content;
    return fwrite(raw->bytes, 1, raw->count, file) == raw->count ? OB_OK : ob_file_write_error(raw->path);
}

ob_status ob_file_write(const char *path, const void *bytes, size_t count) {
    const raw_file raw = {path, bytes, count};
    return ob_file_replace(path, write_raw, &raw);
}
