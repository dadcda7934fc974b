// Outside a strategy's folder, this name is a shared file like any other.
#include "cpu.h"

void change_share(const ob_run *run, int thread, int threads) {
    const records *r = run->problem;
    const ob_range mine = ob_share((size_t)r->count, thread, threads);
    for (size_t record = mine.begin; record < mine.end; record++)
        records_change((uint32_t *)run->buffers[RECORDS_ARRAY] + record * (size_t)r->pitch, (int)r->fields,
                       r->work);
}
