// Whether a file may be written.
#include "cli/cli.h"

#include "host/text.h"
#include <offbench/file.h>

#include <libgen.h>
#include <string.h>
#include <sys/stat.h>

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
        if (paths[i])
            OB_TRY(ob_file_can_replace(paths[i]));
    }
    return OB_OK;
}
