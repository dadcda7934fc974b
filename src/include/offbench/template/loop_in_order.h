// A loop's iterations in order, for its reference. Included after the user's file: by the workload, and
// once more with OB_LOOP_WIDENED, for the build that OB_LOOP_ITERATIONS names.
#include <offbench/template/loop_common.h>

OB_INLINE void loop_iterate(const loop_data *d, int64_t i, double *term) {
    (void)term;
#if LOOP_REDUCE
    *term = body(d, i);
#else
    body(d, i);
#endif
}

OB_VECTORISED static void loop_batch(const loop_data *shared, int64_t first, int64_t count, bool backwards,
                                     double *terms) {
    const loop_data d = *shared; // a copy that no store can change
    if (backwards)
        for (int64_t i = count - 1; i >= 0; i--)
            loop_iterate(&d, first + i, &terms[i]);
    else
        for (int64_t i = 0; i < count; i++)
            loop_iterate(&d, first + i, &terms[i]);
}

static void loop_in_order(const ob_loop_problem *problem, void *const *buffers, int64_t first, int64_t count,
                          bool backwards, double *terms) {
    const loop_data d = loop_data_of(problem, buffers);
    loop_batch(&d, first, count, backwards, terms);
}

#ifdef OB_LOOP_WIDENED
// Each OB_SUMS_INTO has advanced the counter.
ob_loop_iterations *const OB_LOOP_ITERATIONS = __COUNTER__ ? loop_in_order : NULL;
#endif
