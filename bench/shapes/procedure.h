// The records workload's step on one record, as a procedure.
#include "../../src/workloads/records/kernel.h"

#include <offbench/for_each.h>

OB_PROCEDURE(change_fields, record, problem) {
    const records *r = (const records *)problem;
    records_change((uint32_t *)record, (int)r->fields, r->work);
}
