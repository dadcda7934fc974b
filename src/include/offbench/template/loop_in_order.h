// A loop's iterations in order, for its reference. Included after the user's file: by the workload, and
// once more with OB_LOOP_WIDENED, for the build that OB_LOOP_ITERATIONS names.
#include <offbench/template/loop_common.h>

OB_VECTORISED static void loop_batch(const loop_data *shared, int64_t first, int64_t count, double *terms) {
    const loop_data d = *shared; // a copy that no store can change
    (void)terms;
    for (int64_t i = 0; i < count; i++)
#if LOOP_REDUCE
        terms[i] = body(&d, first + i);
#else
        body(&d, first + i);
#endif
}

static void loop_in_order(const ob_loop_problem *problem, void *const *buffers, int64_t first, int64_t count,
                          double *terms) {
    const loop_data d = loop_data_of(problem, buffers);
    loop_batch(&d, first, count, terms);
}

#ifdef OB_LOOP_WIDENED
// Each OB_SUMS_INTO has advanced the counter.
ob_loop_iterations *const OB_LOOP_ITERATIONS = __COUNTER__ ? loop_in_order : NULL;
#endif
