// Running other programs.
#ifndef OB_FUNCTION_PROCESS_H
#define OB_FUNCTION_PROCESS_H

#include <offbench/status.h>

#include <stddef.h>
#include <sys/types.h>

typedef struct ob_process {
    pid_t id;
    int output; // a file in memory with what it has written
} ob_process;

// `arguments` ends with NULL, and its first is looked for on PATH. `folder` may be NULL for the present one.
// Its standard output is kept, and with `keeps_errors` its standard error too. OB_UNAVAILABLE if there is no
// such program.
ob_status ob_process_start(const char *const *arguments, const char *folder, bool keeps_errors,
                           ob_process *process);

// Waits, and gives its exit code, or 128 plus a signal's number, and its output, for free(). It is ended with
// OB_TOO_BIG once that is longer than `most_bytes`.
ob_status ob_process_finish(ob_process *process, size_t most_bytes, int *code, char **output);

// The two in one.
ob_status ob_process_run(const char *const *arguments, size_t most_bytes, int *code, char **output);

// A whole file with a NUL after it, for free(). `bytes` may be NULL.
ob_status ob_read_whole(const char *path, char **text, size_t *bytes);

// The same for a source file, which is refused if it is larger than 1 MiB.
ob_status ob_read_source(const char *path, char **text, size_t *bytes);

#endif
