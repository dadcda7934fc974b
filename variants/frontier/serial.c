#include "strategies.h"

static ob_status solve(ob_run *run, int64_t steps, frontier_rounds *work) {
    for (int64_t step = 0; step < steps; step++)
        for (int64_t round = 0; work((frontier_thread){run, 0, 1}, round); round++) {
        }
    return OB_OK;
}
