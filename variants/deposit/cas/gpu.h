#define ADD_FLOATS add_by_swapping
#include "float-atomic/floats.h"

// The retry loop by which float atomics were made before GPUs had them.
OB_INLINE void add_weight(float *sum, float weight) {
    union {
        uint32_t bits;
        float value;
    } seen = {0};
    for (;;) {
        const uint32_t found =
            ob_atomic_swap_if((uint32_t *)sum, seen.bits, deposit_bits(seen.value + weight));
        if (found == seen.bits)
            return;
        seen.bits = found;
    }
}

// Each success on a node makes every other thread that waits for it try again, and threads pile up where
// they wait: a beam of 1e8 particles would take hours.
static ob_status prepare(ob_run *run) {
    const deposit *d = (const deposit *)run->problem;
    const double threads_in_flight = 0x1p18, most_retries = 2e9;
    const double on_one_node = d->crowding * (double)d->capacity;
    if (on_one_node * fmin(on_one_node, d->crowding * threads_in_flight) > most_retries)
        return ob_fail(OB_SKIPPED, "too many particles meet on one node, and retries grow with their square");
    return deposit_prepare_on_gpu(run);
}

const ob_variant OB_VARIANTS[] = {{"cas", "float32 sums by a compare-and-swap retry loop", in_float, prepare,
                                   deposit_release, NULL, NULL, OB_LOSSY},
                                  {0}};
