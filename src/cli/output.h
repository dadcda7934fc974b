// The files that commands write. None of them may cost the user a file.
#ifndef OB_CLI_OUTPUT_H
#define OB_CLI_OUTPUT_H

#include "measure/options.h"

#include <limits.h>

// Refuses, before the work, an output file that can't be written, or that is an input or another output. Call
// it again once the input has been read, since that may name further files.
ob_status ob_check_outputs(const ob_options *options);

// Refuses a name for a result file that promises another content.
ob_status ob_check_result_name(const char *path);

// The sole right to write a file, among offbench's processes. It starts zeroed.
typedef struct ob_claim {
    bool held;
    int fd;
    char lock[PATH_MAX];
} ob_claim;

// OB_BAD_INPUT if another process has it. `path` may be NULL. Release the claim whatever comes back.
ob_status ob_claim_file(const char *path, ob_claim *claim);
void ob_release_claim(ob_claim *claim);

// Renames the file to NAME.1, or the first such name that is free, and says so. It leaves alone NULL, and
// whatever isn't a regular file with something in it.
ob_status ob_set_aside(const char *path);

// The same, but only for a result file.
ob_status ob_set_results_aside(const char *path);

#endif
