#include "kernel.h"

#include <offbench/variant.h>

// Right, but for the last byte of the last record, which no step should touch.
static ob_status stray_byte(ob_run *run, int64_t steps) {
    const records *r = run->problem;
    uint32_t *words = run->buffers[RECORDS_ARRAY];
    for (int64_t i = 0; i < steps * r->count; i++)
        records_change(words + i % r->count * r->pitch, (int)r->fields, r->work);
    words[r->count * r->pitch - 1] ^= 1U << 24;
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {{"stray-byte", .step = stray_byte}, {0}};
