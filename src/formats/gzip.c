// A gzipped file as a stream of its unpacked bytes, through zlib.
#include "formats/file.h"

#ifdef OB_HAVE_ZLIB
#include <errno.h>
#include <string.h>
#include <zlib.h>

enum { CHUNK_BYTES = 1 << 16, MOST_READ_BYTES = 1 << 30 };

static ssize_t read_unpacked(void *packed, char *to, size_t bytes) {
    const int count = gzread(packed, to, bytes < MOST_READ_BYTES ? (unsigned)bytes : MOST_READ_BYTES);
    if (count < 0)
        errno = EIO;
    return count;
}

static int seek_unpacked(void *packed, off64_t *offset, int whence) {
    *offset = gzseek(packed, *offset, whence);
    return *offset < 0 ? -1 : 0;
}

static int close_unpacked(void *packed) {
    return gzclose(packed) == Z_OK ? 0 : EOF;
}

// gzip keeps only the low 32 bits of the size, so one pass counts the bytes. It also tests the checksum,
// which a reader that stops at the end of its data would never reach.
static ob_status measure(const char *path, gzFile packed, size_t *bytes) {
    char chunk[CHUNK_BYTES];
    *bytes = 0;
    for (int count; (count = gzread(packed, chunk, sizeof chunk)) > 0;)
        *bytes += (size_t)count;
    int error = Z_OK;
    const char *cause = strrchr(gzerror(packed, &error), ':');
    if (error == Z_BUF_ERROR)
        return ob_fail(OB_BAD_INPUT, "%s: truncated: the file ends inside the gzip data", path);
    if (error != Z_OK)
        return ob_fail(OB_BAD_INPUT, "%s: damaged gzip data%s", path, cause ? cause : "");
    if (*bytes == 0)
        return ob_fail(OB_BAD_INPUT, "%s: the unpacked file is empty", path);
    return gzrewind(packed) == 0 ? OB_OK : ob_fail(OB_FAILED, "%s: can't read it again", path);
}

static ob_status open_gzipped(const char *path, FILE **file, size_t *bytes) {
    static const cookie_io_functions_t functions = {read_unpacked, NULL, seek_unpacked, close_unpacked};
    gzFile packed = gzopen(path, "rbe");
    if (!packed)
        return ob_fail(OB_FAILED, "%s: can't read: %s", path, strerror(errno));
    ob_status status = measure(path, packed, bytes);
    FILE *opened = status == OB_OK ? fopencookie(packed, "r", functions) : NULL;
    if (status == OB_OK && !opened)
        status = ob_fail(OB_FAILED, "%s: can't read: %s", path, strerror(errno));
    if (status == OB_OK)
        *file = opened;
    else
        (void)gzclose(packed); // only read, so nothing can be lost
    return status;
}

#else

static ob_status open_gzipped(const char *path, FILE **file, size_t *bytes) {
    (void)file, (void)bytes;
    return ob_fail(OB_BAD_INPUT,
                   "%s: this build can't read .gz; unpack it, or install zlib1g-dev and "
                   "configure again",
                   path);
}

#endif

ob_status ob_file_open_unpacked(const char *path, FILE **file, size_t *bytes) {
    if (!ob_has_extension(path, ".gz"))
        return ob_file_open(path, file, bytes);
    FILE *packed = NULL;
    OB_TRY(ob_file_open(path, &packed, bytes));
    (void)fclose(packed); // only looked at
    return open_gzipped(path, file, bytes);
}
