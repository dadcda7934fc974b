#include "gpu.h"

#pragma omp begin declare target
static void change_record(uint32_t *words, int count, int64_t work) {
    records_change(words, count, work);
}
#pragma omp end declare target

// The device has an address of its own for the procedure, so it is asked for it.
static ob_status find_procedure(ob_run *run) {
    records_procedure *on_device = NULL;
#pragma omp target device(run->device) map(from : on_device)
    on_device = change_record;
    run->state = (void *)on_device;
    return OB_OK;
}
