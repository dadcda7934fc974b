#include "calls.h"

OB_VECTORISED static void change_record(uint32_t *words, int count, int64_t work) {
    records_change(words, count, work);
}

static void call_share(ob_thread *self, const void *steps) {
    // Volatile, so that the compiler can't see through the pointer, as a library that was handed it couldn't.
    records_procedure *volatile handed = change_record;
    records_procedure *const procedure = handed;
    const records r = records_of(self->run);
    uint32_t *words = records_words(self->run);
    const ob_range mine = ob_own_share(self, records_calls(&r));
    for (int64_t step = 0; step < *(const int64_t *)steps; step++)
        for (size_t call = mine.begin; call < mine.end; call++)
            records_call(&r, words, procedure, (int64_t)call);
}

static ob_status callback(ob_run *run, int64_t steps) {
    ob_parallel(run, call_share, &steps);
    run->passes += steps;
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"callback", RECORDS_CALLBACK, callback}, {0}};
