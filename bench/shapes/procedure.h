// The records workload's step as a procedure. The lengths of its loops are arguments, so it takes batches.
#include "../../src/workloads/records/kernel.h"

#include <offbench/for_each.h>

// Words that lie side by side.
OB_INLINE void change_run(uint32_t *words, int64_t count, int64_t work) {
    int64_t i = 0;
    for (; i + OB_LARGEST_BATCH <= count; i += OB_LARGEST_BATCH)
        records_change(words + i, OB_LARGEST_BATCH, work);
    records_change(words + i, (int)(count - i), work);
}

// One field of each record.
OB_INLINE void change_column(uint32_t *words, int64_t count, const records *r) {
    uint32_t column[OB_LARGEST_BATCH];
    for (int64_t i = 0; i < count; i++)
        column[i] = words[i * r->pitch];
    change_run(column, count, r->work);
    for (int64_t i = 0; i < count; i++)
        words[i * r->pitch] = column[i];
}

OB_BATCH_PROCEDURE(change_fields, first, batch, problem) {
    const records *r = (const records *)problem;
    const int64_t count = (int64_t)batch;
    uint32_t *words = (uint32_t *)first;
    if (r->fields == r->pitch)
        change_run(words, count * r->fields, r->work);
    else if (r->fields < (r->work > 3 ? count : 4))
        for (int64_t field = 0; field < r->fields; field++)
            change_column(words + field, count, r);
    else
        for (int64_t record = 0; record < count; record++)
            change_run(words + record * r->pitch, r->fields, r->work);
}
