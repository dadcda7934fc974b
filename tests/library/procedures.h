#include <offbench/for_each.h>

#include <math.h>

typedef struct __attribute__((packed)) odd_record {
    uint8_t tag;
    uint64_t sum;
    float value;
} odd_record;

OB_PROCEDURE(change_odd, record, arguments) {
    odd_record *r = (odd_record *)record;
    r->sum += r->tag;
    r->value = expf(sinf(r->value));
}

typedef struct addition {
    size_t words;
    uint32_t amount;
} addition;

// Like a body with an array for a batch, it has no room for a larger one.
OB_BATCH_PROCEDURE(add, first, count, arguments) {
    const addition *a = (const addition *)arguments;
    for (size_t i = 0; i < (size_t)ob_min((int64_t)count, OB_LARGEST_BATCH) * a->words; i++)
        ((uint32_t *)first)[i] += a->amount;
}
