// A loop's variant on any backend: one stage. Included after the user's file.
#include <offbench/template/loop_common.h>
#include <offbench/variant.h>

#define LOOP_STAGE(part) OB_OWN_OF(OB_VARIANTS, _loop##part)
#define LOOP_READ(type, name, length) (const type *, name)
#define LOOP_WRITTEN(type, name, length) (type *, name)
#define LOOP_AGAIN(...) __VA_ARGS__

#define OB_STAGE LOOP_STAGE()
#define OB_STAGE_STRUCT loop_data
#define OB_STAGE_DATA(VALUE, POINTER)                                                                        \
    LOOP_AGAIN(LOOP_ARRAYS(POINTER LOOP_READ, POINTER LOOP_WRITTEN, POINTER LOOP_WRITTEN))
#define OB_STAGE_DISTINCT
#define OB_STAGE_MAPPINGS (OB_SEVERAL_EACH | OB_DYNAMIC)
#if LOOP_REDUCE == OB_SUM
#define OB_STAGE_TOTALS(TOTAL) TOTAL(double, result, SUM)
#elif LOOP_REDUCE == OB_MIN
#define OB_STAGE_TOTALS(TOTAL) TOTAL(double, result, MIN)
#elif LOOP_REDUCE == OB_MAX
#define OB_STAGE_TOTALS(TOTAL) TOTAL(double, result, MAX)
#endif
#include <offbench/stage.h>

OB_INLINE void LOOP_STAGE(_body)(const loop_data *d, LOOP_STAGE(_totals) * t, int64_t i, int64_t y,
                                 int64_t z) {
    (void)t, (void)y, (void)z;
#if LOOP_REDUCE
    const LOOP_STAGE(_totals) term = {(double)body(d, i)};
    *t = LOOP_STAGE(_combine)(t, &term);
#else
    body(d, i);
#endif
}

static ob_status loop_prepare(ob_run *run) {
    return ob_stage_prepare(run, &run->state);
}

static ob_status loop_steps(ob_run *run, int64_t steps, ob_mapping mapping) {
    const loop_data d = loop_data_of(run->problem, run->buffers);
    const ob_extent extent = {d.n, 1, 1};
    for (int64_t step = 0; step < steps; step++)
        OB_TRY(LOOP_STAGE(_queue)(run, run->state, mapping, extent, &d,
                                  (LOOP_STAGE(_totals) *)run->buffers[LOOP_RESULT]));
    run->passes += steps;
    return OB_OK;
}

static ob_status loop_plain(ob_run *run, int64_t steps) {
    return loop_steps(run, steps, OB_SEVERAL_EACH);
}

#if OB_LOOP_THREADED && !defined(OB_STAGES_ON_GPU)
static ob_status loop_dynamic(ob_run *run, int64_t steps) {
    return loop_steps(run, steps, OB_DYNAMIC);
}
#endif

const ob_variant OB_VARIANTS[] = {
    {
        .strategy = "plain",
        .summary = "the loop, divided among the threads",
        .step = loop_plain,
        .prepare = loop_prepare,
#ifndef OB_STAGES_ON_GPU
        .solves = true,
#endif
    },
#if OB_LOOP_THREADED && !defined(OB_STAGES_ON_GPU)
    {"dynamic", "the loop, in pieces that threads take as they come free", loop_dynamic, loop_prepare},
#endif
    {NULL},
};
