// Linked into offbench-slowed in front of ob_case_run, to plant a slow-down for bench/gate_accuracy.py.
//
//   OFFBENCH_SLOWED   a variant's name. Its runs then take twice as long
//   OFFBENCH_UNEVEN   if set, by their steps instead: 10 times as long with one, and twice with more, and
//   only resident
#include "host/machine.h"
#include "model/containers.h"
#include "worker/case.h"

#include <stdlib.h>

ob_status __real_ob_case_run(ob_case *c, int64_t steps, ob_timing *timing);

static double factor_for(const ob_case *c) {
    if (!ob_same(getenv("OFFBENCH_SLOWED"), ob_format("%s/%s", c->entry->name, c->variant->strategy).s))
        return 1;
    return !getenv("OFFBENCH_UNEVEN")       ? 2
           : c->run.scenario != OB_RESIDENT ? 1
           : c->problem->steps == 1         ? 10
                                            : 2;
}

ob_status __wrap_ob_case_run(ob_case *c, int64_t steps, ob_timing *timing) {
    OB_TRY(__real_ob_case_run(c, steps, timing));
    const double end_s = timing->start_s + factor_for(c) * timing->total_s;
    for (double now_s = timing->mark_s; now_s < end_s;) {
        now_s = ob_now_s();
        timing->total_s = now_s - timing->start_s;
    }
    return OB_OK;
}
