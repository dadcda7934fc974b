#include "calls.h"

#include <offbench/launch_gpu.h>

// Puts the device's address of the procedure in run->state.
static ob_status find_procedure(ob_run *run);

typedef struct calling {
    records r;
    uint32_t *words;
    records_procedure *procedure;
} calling;

OB_RANGE_KERNEL(call_each, calling, RECORDS_TEAM, 0)(const calling *a, int64_t call) {
    records_call(&a->r, a->words, a->procedure, call);
}

static ob_status callback(ob_run *run, int64_t steps) {
    const calling a = {records_of(run), records_words(run), (records_procedure *)run->state};
    for (int64_t step = 0; step < steps; step++)
        OB_TRY(call_each(run, records_calls(&a.r), a));
    run->passes += steps;
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"callback", RECORDS_CALLBACK, callback, find_procedure}, {0}};
