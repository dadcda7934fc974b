#include "common.h"

#include <stdlib.h>
#include <string.h>

ob_status deposit_allocate(ob_run *run, size_t count, size_t item_bytes, void *pointer) {
    void *memory = NULL;
    OB_TRY(ob_scratch(run, ob_size_mul(count, item_bytes), &memory));
    memcpy(pointer, (const void *)&memory, sizeof memory);
    return OB_OK;
}

ob_status deposit_open(ob_run *run, size_t state_bytes, int copies) {
    deposit_data *data = run->state = calloc(1, state_bytes);
    if (!data)
        return ob_fail(OB_FAILED, "out of memory");
    *data = (deposit_data){
        .d = *(const deposit *)run->problem,
        .positions = run->buffers[DEPOSIT_POSITIONS],
        .velocities = run->buffers[DEPOSIT_VELOCITIES],
        .grid = run->buffers[DEPOSIT_GRID],
        .history = run->buffers[DEPOSIT_HISTORY],
        .copies = copies,
    };
    return deposit_allocate(run, (size_t)(copies * deposit_padded_nodes(&data->d)), sizeof *data->charge,
                            (void *)&data->charge);
}

void deposit_release(ob_run *run) {
    free(run->state);
}

ob_status deposit_fits_32_bits(const deposit *d) {
    return d->capacity <= 1 << 30 ? OB_OK : ob_fail(OB_SKIPPED, "it numbers 2^30 particles at the most");
}
