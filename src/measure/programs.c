#include "measure/programs.h"

#include "build_info.h"

#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

ob_status ob_own_program(ob_text *path) {
    *path = (ob_text){""};
    if (readlink("/proc/self/exe", path->s, sizeof path->s - 1) < 0)
        return ob_fail(OB_FAILED, "can't find this program's file: %s", strerror(errno));
    char *dash = strrchr(path->s, '-');
    if (dash && strcmp(dash, "-worker") == 0)
        *dash = '\0';
    return OB_OK;
}

ob_status ob_share_folder(ob_text *path) {
    ob_text self;
    OB_TRY(ob_own_program(&self));
    const ob_text installed = ob_format("%s/share/offbench", dirname(dirname(self.s)));
    *path =
        access(ob_format("%s/templates", installed.s).s, F_OK) == 0 ? installed : ob_format("%s", OB_ROOT);
    if (access(path->s, F_OK) != 0)
        return ob_fail(OB_FAILED, "offbench's own files are neither in %s nor in %s", installed.s, OB_ROOT);
    return OB_OK;
}
