// Stages that use every part of <offbench/stage.h>, as a variant of the workload in workload/.
#include "outcome.h"

#include <offbench/variant.h>

#define NAMED(part) NAMED_BY(OB_VARIANTS, part)
#define NAMED_BY(file, part) PASTED(file, part)
#define PASTED(file, part) file##_##part
#define ALL_MAPPINGS (OB_SEVERAL_EACH | OB_DYNAMIC)

// Visits each place of a box once, and reduces by every operator.
#define OB_STAGE NAMED(box)
#define OB_STAGE_RANK 3
#define OB_STAGE_DATA(VALUE, POINTER) POINTER(int32_t *, visits) VALUE(int64_t, nx) VALUE(int64_t, ny)
#define OB_STAGE_DISTINCT
#define OB_STAGE_MAPPINGS ALL_MAPPINGS
#define OB_STAGE_TOTALS(TOTAL) EACH_TOTAL(TOTAL)
#include <offbench/stage.h>

OB_INLINE void NAMED(box_body)(const NAMED(box_data) * d, NAMED(box_totals) * t, int64_t x, int64_t y,
                               int64_t z) {
    const int64_t i = (z * d->ny + y) * d->nx + x;
    d->visits[i] += (int32_t)(1 + x + 2 * y + 3 * z);
    UPDATE_TOTALS(t, i);
}

// Sections and atomics, with more data than a kernel's arguments hold.
typedef struct ballast {
    int32_t values[100];
} ballast;
#define OB_STAGE NAMED(scatter)
#define OB_STAGE_DATA(VALUE, POINTER)                                                                        \
    POINTER(outcome *, o)                                                                                    \
    POINTER(int32_t *, counts) POINTER(float *, lows) VALUE(int, bins) VALUE(ballast, extra)
#define OB_STAGE_MAPPINGS ALL_MAPPINGS
#define OB_STAGE_SECTIONS(SECTION) SECTION(int32_t, counts, SUM, d->bins) SECTION(float, lows, MIN, BINS)
#include <offbench/stage.h>

OB_INLINE void NAMED(scatter_body)(const NAMED(scatter_data) * d, NAMED(scatter_totals) * t, int64_t i,
                                   int64_t y, int64_t z) {
    (void)t, (void)y, (void)z;
    OB_CONTRIBUTE(SUM, int32_t, &d->counts[i % d->bins], d->extra.values[99]);
    OB_CONTRIBUTE(MIN, float, &d->lows[i % BINS], -i);
    if (i % ATOMIC_SPACING)
        return;
    const int32_t ticket = OB_ATOMIC(SUM, int32_t, &d->o->tickets, 1);
    (void)OB_ATOMIC(SUM, int64_t, &d->o->tickets_sum, ticket);
    (void)OB_ATOMIC(SUM, double, &d->o->halves, 0.5);
    if (i < FEW)
        (void)OB_ATOMIC(SUM, uint8_t, &d->o->bytes[i % 3], 1);
    (void)OB_ATOMIC(MAX, int16_t, &d->o->highest, i % 1000);
    (void)OB_ATOMIC(EXCHANGE, float, &d->o->flag, 7);
}

// One iteration, which stores the totals that the host has been given.
#define OB_STAGE NAMED(keep)
#define OB_STAGE_DATA(VALUE, POINTER) POINTER(reductions *, to) VALUE(NAMED(box_totals), from)
#include <offbench/stage.h>

OB_INLINE void NAMED(keep_body)(const NAMED(keep_data) * d, NAMED(keep_totals) * t, int64_t x, int64_t y,
                                int64_t z) {
    (void)t, (void)x, (void)y, (void)z;
#define KEEP(type, name, operator) d->to->name = d->from.name;
    EACH_TOTAL(KEEP)
}

static ob_status prepare(ob_run *run) {
    return ob_stage_prepare(run, &run->state);
}

static ob_status step(ob_run *run, int64_t steps) {
    const box *b = (const box *)run->problem;
    const ob_mapping mapping = (ob_mapping)b->mapping;
    const ob_extent whole = {b->nx, b->ny, b->nz}, line = {b->nx * b->ny * b->nz, 0, 0}, one = {1, 1, 1};
    outcome *o = (outcome *)run->buffers[OUTCOME];
    const NAMED(box_data) visit = {(int32_t *)run->buffers[VISITS], b->nx, b->ny};
    NAMED(scatter_data) scatter = {o, o->counts, o->lows, BINS};
    scatter.extra.values[99] = 2;
    for (int64_t i = 0; i < steps; i++) {
        NAMED(keep_data) keep = {&o->reduced, {FIRST_TOTALS}};
        OB_TRY(NAMED(box_run)(run, run->state, mapping, whole, &visit, &keep.from));
        OB_TRY(NAMED(keep_run)(run, NULL, mapping, one, &keep, NULL));
        OB_TRY(NAMED(scatter_run)(run, run->state, mapping, line, &scatter, NULL));
    }
    return OB_OK;
}

const ob_variant OB_VARIANTS[] = {
    {.strategy = "plain", .summary = "stages", .step = step, .prepare = prepare}, {NULL}};
