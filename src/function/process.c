#include "function/process.h"

#include <offbench/file.h>

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

ob_status ob_process_start(const char *const *arguments, const char *folder, bool keeps_errors,
                           ob_process *process) {
    posix_spawn_file_actions_t actions;
    process->output = memfd_create("output", MFD_CLOEXEC);
    int error = process->output < 0 ? errno : posix_spawn_file_actions_init(&actions);
    if (!error) {
        error = posix_spawn_file_actions_adddup2(&actions, process->output, STDOUT_FILENO);
        if (!error && keeps_errors)
            error = posix_spawn_file_actions_adddup2(&actions, process->output, STDERR_FILENO);
        if (!error && folder)
            error = posix_spawn_file_actions_addchdir_np(&actions, folder);
        if (!error)
            error =
                posix_spawnp(&process->id, arguments[0], &actions, NULL, (char *const *)arguments, environ);
        (void)posix_spawn_file_actions_destroy(&actions);
    }
    if (!error)
        return OB_OK;
    if (process->output >= 0)
        (void)close(process->output);
    return ob_fail(error == ENOENT ? OB_UNAVAILABLE : OB_FAILED, "can't run %s: %s", arguments[0],
                   strerror(error));
}

ob_status ob_process_finish(ob_process *process, size_t most_bytes, int *code, char **output) {
    int ending = 0;
    for (pid_t ended = 0; ended == 0 || (ended < 0 && errno == EINTR);) {
        struct stat about;
        if (fstat(process->output, &about) == 0 && (size_t)about.st_size > most_bytes)
            (void)kill(process->id, SIGKILL); // it is our child until we have waited for it
        ended = waitpid(process->id, &ending, WNOHANG);
        if (ended == 0)
            (void)usleep(1000); // a signal only makes it shorter
    }
    *code = WIFSIGNALED(ending) ? 128 + WTERMSIG(ending) : WEXITSTATUS(ending);
    const off_t bytes = lseek(process->output, 0, SEEK_END);
    ob_status status =
        bytes > 0 && (size_t)bytes > most_bytes ? ob_fail(OB_TOO_BIG, "a program wrote too much") : OB_OK;
    *output = status == OB_OK && bytes >= 0 ? calloc((size_t)bytes + 1, 1) : NULL;
    if (status == OB_OK && (!*output || pread(process->output, *output, (size_t)bytes, 0) != bytes))
        status = ob_fail(OB_FAILED, "can't read a program's output: %s", strerror(errno));
    (void)close(process->output);
    return status;
}

ob_status ob_process_run(const char *const *arguments, size_t most_bytes, int *code, char **output) {
    ob_process process;
    *output = NULL;
    OB_TRY(ob_process_start(arguments, NULL, false, &process));
    return ob_process_finish(&process, most_bytes, code, output);
}

static ob_status read_at_most(const char *path, size_t most_bytes, char **text, size_t *bytes) {
    FILE *file = NULL;
    size_t size = 0;
    OB_TRY(ob_file_open(path, &file, &size));
    *text = size <= most_bytes ? calloc(size + 1, 1) : NULL;
    const ob_status status =
        *text ? ob_file_read(file, path, "the file", *text, size)
        : size <= most_bytes
            ? ob_fail(OB_FAILED, "out of memory")
            : ob_fail(OB_BAD_INPUT,
                      "%s is larger than %zu MiB; move the function and its helpers to a file of their own",
                      path, most_bytes >> 20);
    (void)fclose(file); // it was only read
    if (bytes)
        *bytes = size;
    return status;
}

ob_status ob_read_whole(const char *path, char **text, size_t *bytes) {
    return read_at_most(path, SIZE_MAX - 1, text, bytes);
}

ob_status ob_read_source(const char *path, char **text, size_t *bytes) {
    return read_at_most(path, 1 << 20, text, bytes);
}
