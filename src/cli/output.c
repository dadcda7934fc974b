#include "cli/output.h"

#include "codec/result_file.h"

#include <offbench/file.h>

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static ob_text folder_of(const char *path) {
    ob_text copy = ob_format("%s", path);
    return ob_format("%s", dirname(copy.s));
}

// Also for files that don't exist yet.
static bool same_place(const char *a, const char *b) {
    return same_file(a, b) ||
           (strcmp(ob_base_name(a), ob_base_name(b)) == 0 && same_file(folder_of(a).s, folder_of(b).s));
}

ob_status ob_check_outputs(const ob_options *o) {
    enum { INPUTS = 4, FILES = 8 };
    const char *const paths[FILES] = {o->input.main,  o->input.second,  o->cases_from, o->gpu_from,
                                      o->output.main, o->output.second, o->out,        o->csv};
    const char *const names[FILES] = {"input",  o->second_input,  "cases-from", "gpu-from",
                                      "output", o->second_output, "out",        "csv"};
    for (int i = INPUTS; i < FILES; i++) {
        for (int j = 0; paths[i] && j < i; j++)
            if (paths[j] && same_place(paths[i], paths[j]))
                return ob_fail(OB_BAD_INPUT, "%s is the file of both --%s and --%s; choose another name",
                               paths[i], names[j], names[i]);
        if (paths[i] && ob_file_was_read(paths[i]))
            return ob_fail(OB_BAD_INPUT,
                           "%s is part of the input, so as the file of --%s it could replace the input; "
                           "choose another name",
                           paths[i], names[i]);
        if (paths[i])
            OB_TRY(ob_file_can_replace(paths[i]));
    }
    return OB_OK;
}

ob_status ob_check_result_name(const char *path) {
    if (path && ob_has_extension(path, ".gz"))
        return ob_fail(OB_BAD_INPUT, "%s: results are written as plain JSON; gzip the file afterwards", path);
    return OB_OK;
}

// Standard output may have been sent to a regular file, which is then written as a stream.
static bool is_stream(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 &&
           (!S_ISREG(about.st_mode) || same_file(path, "/dev/stdout") || same_file(path, "/dev/stderr"));
}

static bool is_named(int fd, const char *path) {
    struct stat held, named;
    return fstat(fd, &held) == 0 && stat(path, &named) == 0 && held.st_dev == named.st_dev &&
           held.st_ino == named.st_ino;
}

// The file itself is replaced at each write, so the lock is on another beside it. Its holder removes that at
// the end, so a lock counts only if its file still has the name. A file system without locks goes without.
ob_status ob_claim_file(const char *path, ob_claim *claim) {
    char resolved[PATH_MAX];
    if (!path || is_stream(path))
        return OB_OK;
    const char *target = realpath(path, resolved) ? resolved : path, *name = ob_base_name(target);
    (void)snprintf(claim->lock, sizeof claim->lock, "%.*s.%.240s.lock", (int)(name - target), target, name);
    while (!claim->held) {
        claim->fd = open(claim->lock, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (claim->fd < 0)
            return ob_fail(OB_BAD_INPUT, "%s: can't write in its folder: %s", path, strerror(errno));
        const bool taken = flock(claim->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        claim->held = !taken && is_named(claim->fd, claim->lock);
        if (!claim->held)
            (void)close(claim->fd);
        if (taken)
            return ob_fail(OB_BAD_INPUT, "another offbench is writing %s; choose another name", path);
    }
    return OB_OK;
}

void ob_release_claim(ob_claim *claim) {
    if (!claim->held)
        return;
    (void)unlink(claim->lock); // one that stays does no harm
    (void)close(claim->fd);
    claim->held = false;
}

// Of a link, the file that it points to is renamed, since that is what would be replaced.
ob_status ob_set_aside(const char *path) {
    struct stat about;
    char resolved[PATH_MAX], aside[PATH_MAX + 16];
    if (!path || stat(path, &about) != 0 || about.st_size == 0 || is_stream(path))
        return OB_OK;
    const char *target =
        lstat(path, &about) == 0 && S_ISLNK(about.st_mode) && realpath(path, resolved) ? resolved : path;
    int number = 0;
    do
        (void)snprintf(aside, sizeof aside, "%s.%d", target, ++number);
    while (lstat(aside, &about) == 0);
    if (rename(target, aside) != 0)
        return ob_fail(OB_BAD_INPUT, "%s is there already, and can't be set aside as %s: %s", path, aside,
                       strerror(errno));
    ob_note("%s was there already, and is now %s", path, aside);
    return OB_OK;
}

ob_status ob_set_results_aside(const char *path) {
    return path && ob_looks_like_results(path) ? ob_set_aside(path) : OB_OK;
}
