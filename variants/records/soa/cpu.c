#include "arrays.h"

static void convert_share(ob_thread *self, const void *argument) {
    const conversion c = *(const conversion *)argument;
    const ob_range mine = ob_own_share(self, records_groups(&c.r));
    for (size_t group = mine.begin; group < mine.end; group++)
        records_convert(&c, (int64_t)group);
}

static ob_status convert(ob_run *run, conversion c) {
    ob_parallel(run, convert_share, &c);
    return OB_OK;
}

static ob_status change_words(ob_run *run, records_steps job) {
    ob_parallel(run, records_steps_job, &job);
    return OB_OK;
}
