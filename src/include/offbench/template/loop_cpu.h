// A loop's variant on serial, pthreads or (with _OPENMP) omp. Included after the user's file.
#include <offbench/template/loop_common.h>

#ifdef _OPENMP
#include <omp.h>
#endif

// `simd` says that the iterations are independent. If they aren't, the check shows it.
OB_VECTORISED static double loop_part(const loop_data *shared, int64_t begin, int64_t end) {
    const loop_data d = *shared; // a copy that no store can change
    double total = ob_reduction_start(LOOP_REDUCE);
    LOOP_PRAGMA(omp simd LOOP_CLAUSE)
    for (int64_t i = begin; i < end; i++)
        total = loop_iterate(&d, i, total);
    return total;
}

typedef struct loop_job {
    loop_data d;
    double *totals; // one for each thread
} loop_job;

static void loop_share(void *argument, int thread, int threads) {
    const loop_job *j = argument;
    const ob_range mine = ob_share((size_t)j->d.n, thread, threads);
    j->totals[thread] = loop_part(&j->d, (int64_t)mine.begin, (int64_t)mine.end);
}

static ob_status loop_prepare(ob_run *run) {
    return ob_scratch(run, (size_t)run->threads * sizeof(double), &run->state);
}

static ob_status loop_plain(ob_run *run, int64_t steps) {
    loop_job j = {loop_data_of(run->problem, run->buffers), run->state};
    for (int64_t step = 0; step < steps; step++) {
#ifdef _OPENMP
#pragma omp parallel
        loop_share(&j, omp_get_thread_num(), omp_get_num_threads());
#else
        ob_pool_run(loop_share, &j); // on `serial` the pool is asleep, and this is a call
#endif
        double total = ob_reduction_start(LOOP_REDUCE);
        for (int thread = 0; thread < run->threads; thread++)
            total = ob_reduced(LOOP_REDUCE, total, j.totals[thread]);
        if (LOOP_REDUCE)
            *(double *)run->buffers[LOOP_RESULT] = total;
    }
    return loop_passed(run, steps);
}

const ob_variant OB_VARIANTS[] = {
    {"plain", LOOP_PLAIN, .step = loop_plain, .prepare = loop_prepare, .solves = true},
    {0},
};
