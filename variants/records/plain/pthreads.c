#include "common.h"

void records_steps_job(ob_thread *self, const void *argument) {
    const records_steps job = *(const records_steps *)argument;
    for (int64_t step = 0; step < job.steps; step++)
        records_plain_share(&job.r, job.words, self->number, self->count);
}

static ob_status plain(ob_run *run, int64_t steps) {
    ob_parallel(run, records_steps_job, &(records_steps){records_of(run), records_words(run), steps});
    run->passes += steps;
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"plain", RECORDS_PLAIN, plain}, {0}};
