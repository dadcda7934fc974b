// Whether a file may be written.
#include "cli/cli.h"

#include "core/text.h"
#include "io/file.h"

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

ob_status ob_check_output(const char *path, const char *other, const char *option) {
    if (!path)
        return OB_OK;
    if (other && (same_file(path, other) || (strcmp(ob_base_name(path), ob_base_name(other)) == 0 &&
                                             same_file(folder_of(path).s, folder_of(other).s))))
        return ob_fail(OB_BAD_INPUT, "%s is also the file of %s; choose another name", path, option);
    return ob_file_can_replace(path);
}
