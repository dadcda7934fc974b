// The list of input files that this process has opened, so that no output replaces one.
#include "formats/file.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct input_file {
    dev_t device;
    ino_t inode;
    char path[];
} input_file;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *by_identity; // a tsearch() tree of input_file
static ob_growable paths; // pointers into those, with a NULL after the bytes in use

static int compare_identity(const void *left, const void *right) {
    const input_file *a = left, *b = right;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

static bool is_listed(const struct stat *about) {
    const input_file key = {.device = about->st_dev, .inode = about->st_ino};
    return tfind(&key, &by_identity, compare_identity) != NULL;
}

static ob_status append(const char *path, const struct stat *about) {
    const size_t path_bytes = strlen(path) + 1;
    OB_TRY(ob_growable_reserve(&paths, 2 * sizeof(char *), path));
    const char **last = (const char **)paths.data + paths.used_bytes / sizeof(char *);
    last[0] = last[1] = NULL;
    input_file *file = malloc(sizeof *file + path_bytes);
    if (file) {
        file->device = about->st_dev;
        file->inode = about->st_ino;
        memcpy(file->path, path, path_bytes);
    }
    if (!file || !tsearch(file, &by_identity, compare_identity)) {
        free(file);
        return ob_fail(OB_TOO_BIG, "%s: out of host memory", path);
    }
    *last = file->path;
    paths.used_bytes += sizeof(char *);
    return OB_OK;
}

// A default mutex that is used rightly can't fail to lock or unlock.
ob_status ob_files_add(const char *path, const struct stat *about) {
    (void)pthread_mutex_lock(&lock);
    const ob_status status = is_listed(about) ? OB_OK : append(path, about);
    (void)pthread_mutex_unlock(&lock);
    return status;
}

bool ob_file_was_read(const char *path) {
    struct stat about;
    if (stat(path, &about) != 0)
        return false;
    (void)pthread_mutex_lock(&lock);
    const bool listed = is_listed(&about);
    (void)pthread_mutex_unlock(&lock);
    return listed;
}

const char *const *ob_files_read(void) {
    static const char *const none[] = {NULL};
    return paths.data ? (const char *const *)paths.data : none;
}
