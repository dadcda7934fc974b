// The records workload's step on a record's first word, as a procedure.
#include "../src/workloads/records/kernel.h"

#include <offbench/for_each.h>

OB_PROCEDURE(mix_first_word, record, work) {
    records_change((uint32_t *)record, 1, *(const int64_t *)work);
}
