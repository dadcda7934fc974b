#include "patch.h"

static ob_status patch(ob_run *run, int64_t steps) {
    return stencil_launch_steps(run, steps, stencil_launch_patches);
}

const ob_variant OB_VARIANTS[] = {{"patch", "a thread keeps 4 columns of several rows in registers", patch},
                                  {0}};
