// A loop's variant on omp-target. Included after the user's file.
#include <offbench/template/loop_common.h>

// Scalars and pointers reach a target region as kernel arguments. The struct would cost an allocation and a
// copy on every launch, so it is split before the region and joined inside it.
#define OB_SPLIT_PARAM(name, initial, help) const __typeof__(whole.name) loop_##name = whole.name;
#define OB_SPLIT_ARRAY(type, name, length) OB_SPLIT_PARAM(name, , ) OB_SPLIT_PARAM(name##_length, , )
#define OB_ON_DEVICE(type, name, length) is_device_ptr(loop_##name)
#define OB_JOIN_PARAM(name, initial, help) loop_##name,
#define OB_JOIN_ARRAY(type, name, length) loop_##name, loop_##name##_length,

// A kernel is named after its file, function and line, so each loop's function needs a name of its own.
#define LOOP_PASTED(a, b) a##b
#define LOOP_NAMED(a, b) LOOP_PASTED(a, b)
#define LOOP_STEP LOOP_NAMED(OB_VARIANTS, _step)

static ob_status LOOP_STEP(ob_run *run, int64_t steps) {
    const loop_data whole = loop_data_of(run->problem, run->buffers);
    const int64_t n = whole.n;
    LOOP_PARAMS(OB_SPLIT_PARAM, OB_SPLIT_PARAM)
    LOOP_ARRAYS(OB_SPLIT_ARRAY, OB_SPLIT_ARRAY, OB_SPLIT_ARRAY)
    for (int64_t step = 0; step < steps; step++) {
        double total = ob_reduction_start(LOOP_REDUCE);
        // libomptarget aborts on a reduction over nothing.
        if (n > 0) {
        LOOP_PRAGMA(omp target teams distribute parallel for device(run->device) LOOP_ARRAYS(OB_ON_DEVICE, OB_ON_DEVICE, OB_ON_DEVICE) LOOP_CLAUSE)
        for (int64_t i = 0; i < n; i++) {
            const loop_data d = {n, LOOP_PARAMS(OB_JOIN_PARAM, OB_JOIN_PARAM)
                                        LOOP_ARRAYS(OB_JOIN_ARRAY, OB_JOIN_ARRAY, OB_JOIN_ARRAY)};
#if LOOP_REDUCE
            total = loop_iterate(&d, i, total);
#else
            (void)loop_iterate(&d, i, 0);
#endif
        }
        }
        // A reduction ends on the host, and the result's buffer is on the device.
        if (LOOP_REDUCE && step == steps - 1) {
            double *result = run->buffers[LOOP_RESULT];
#pragma omp target device(run->device) is_device_ptr(result)
            *result = total;
            run->launches++;
        }
    }
    return loop_passed(run, steps);
}

const ob_variant OB_VARIANTS[] = {
    {"plain", LOOP_PLAIN, .step = LOOP_STEP},
    {0},
};
