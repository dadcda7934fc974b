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

OB_PROCEDURE(add, record, arguments) {
    const addition *a = (const addition *)arguments;
    for (size_t i = 0; i < a->words; i++)
        ((uint32_t *)record)[i] += a->amount;
}
