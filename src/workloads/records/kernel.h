// What a step does to one word of a record, which every backend shares.
#ifndef RECORDS_KERNEL_H
#define RECORDS_KERNEL_H

#include <offbench/kernel.h>

enum { RECORDS_ARRAY }; // the one buffer

// `count` records of `pitch` 32-bit words, whose first `fields` change. Variants find this behind
// run->problem, and make others like it for chunks and packed copies.
typedef struct records {
    int64_t count, pitch, fields, work;
} records;

// The shift makes it non-linear, so no compiler can fold two rounds into one.
OB_INLINE uint32_t records_round(uint32_t word) {
    return (word ^ word >> 15) * 0x2C1B3C6DU + 0x9E3779B9U;
}

// Changes `count` words side by side, so that their rounds overlap.
OB_INLINE void records_change(uint32_t *words, int count, int64_t work) {
    if (work == 0)
        for (int i = 0; i < count; i++)
            words[i] += 19;
    for (int round = 0; round < (int)work; round++)
        for (int i = 0; i < count; i++)
            words[i] = records_round(words[i]);
}

// How many words change.
OB_INLINE int64_t records_touched(const records *r) {
    return r->count * r->fields;
}

#endif
