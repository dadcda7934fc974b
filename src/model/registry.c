#include "model/registry.h"

#include "host/text.h"
#include "model/containers.h"

#include <offbench/registry.h>

static const ob_workload **known;

const ob_workload **ob_known_workloads(void) {
    for (const ob_workload *const *each = known ? NULL : ob_workloads; each && *each; each++)
        arrput(known, *each);
    return known;
}

void ob_add_workload(const ob_workload *workload) {
    (void)ob_known_workloads();
    arrput(known, workload);
}

const ob_workload *ob_find_workload(const char *name) {
    const ob_workload **all = ob_known_workloads(), *found = NULL;
    OB_EACH(each, all) {
        found = ob_same((*each)->name, name) ? *each : found;
    }
    return found;
}

ob_status ob_workload_named(const char *name, const ob_workload **workload) {
    *workload = ob_find_workload(name);
    if (*workload)
        return OB_OK;
    const char **names = NULL;
    OB_EACH(each, known) {
        ob_list_include(&names, (*each)->name);
    }
    (void)ob_unknown_among("workload", name, names, arrlenu(names));
    arrfree(names);
    return OB_BAD_INPUT;
}
