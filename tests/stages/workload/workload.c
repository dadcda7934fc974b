// The stages' test as a workload, so that `check` runs it on every backend. The reference is plain loops.
#include "outcome.h"

#include <offbench/workload.h>

#include <string.h>

static size_t visits_bytes(const box *b) {
    return (size_t)(b->nx * b->ny * b->nz) * sizeof(int32_t);
}

static ob_status plan(void *problem, ob_plan *p) {
    p->buffers[VISITS] = (ob_buffer){"visits", visits_bytes(problem), OB_STATE, OB_OUT_AT_END};
    p->buffers[OUTCOME] = (ob_buffer){"outcome", sizeof(outcome), OB_STATE, OB_OUT_AT_END};
    p->reference_bytes = sizeof(outcome);
    p->item = "place";
    return OB_OK;
}

static ob_status fill(void *problem, uint64_t seed, void *const *input) {
    (void)seed;
    memset(input[VISITS], 0, visits_bytes(problem));
    memset(input[OUTCOME], 0, sizeof(outcome));
    return OB_OK;
}

static ob_status reference(const void *problem, void *const *input, int64_t steps, void *expected) {
    const box *b = problem;
    outcome *o = memcpy(expected, input[OUTCOME], sizeof *o);
    for (int64_t step = 0; step < steps; step++) {
        reductions t = {FIRST_TOTALS};
        for (int64_t i = 0; i < b->nx * b->ny * b->nz; i++) {
            UPDATE_TOTALS(&t, i);
            o->counts[i % BINS] += 2;
            o->lows[i % BINS] = fminf(o->lows[i % BINS], (float)-i);
            if (i % ATOMIC_SPACING)
                continue;
            o->tickets_sum += o->tickets++;
            o->halves += 0.5;
            o->bytes[i % 3] += i < FEW;
            o->highest = (int16_t)ob_max(o->highest, i % 1000);
            o->flag = 7;
        }
#define KEEP(type, name, operator) o->reduced.name = t.name;
        EACH_TOTAL(KEEP)
    }
    return OB_OK;
}

static ob_status check(const void *problem, const ob_answer *answer, double *max_error) {
    const box *b = problem;
    const int32_t *visits = answer->result[VISITS];
    *max_error = 0;
    for (int64_t i = 0; i < b->nx * b->ny * b->nz; i++)
        if (visits[i] != answer->steps * (1 + i % b->nx + 2 * (i / b->nx % b->ny) + 3 * (i / b->nx / b->ny)))
            return ob_fail(OB_WRONG, "place %lld holds %d", (long long)i, visits[i]);
    const unsigned char *got = answer->result[OUTCOME], *expected = answer->reference;
    for (size_t i = 0; i < sizeof(outcome); i++)
        if (got[i] != expected[i])
            return ob_fail(OB_WRONG, "the outcome differs at byte %zu", i);
    return OB_OK;
}

static ob_status can_save(ob_paths paths) {
    return ob_fail(OB_BAD_INPUT, "%s: this test writes nothing", paths.main);
}

static const ob_param params[] = {
    {"nx", OB_COUNT, offsetof(box, nx), "1", "the box's width", 0, 1e6},
    {"ny", OB_COUNT, offsetof(box, ny), "1", "its height", 0, 1e6},
    {"nz", OB_COUNT, offsetof(box, nz), "1", "its depth", 0, 1e6},
    {"mapping", OB_COUNT, offsetof(box, mapping), "1", "an ob_mapping", 1, 4},
    {0},
};

static const ob_point points[] = {
    {"ny=0"},
    {"nx=1"},
    {"nx=3 ny=5 nz=31 steps=2"},
    {"nx=1 ny=1 nz=301 mapping=4"},
    {"nx=301 ny=7 nz=3 mapping=4"},
    {"nx=67 ny=83 nz=3 mapping=2"},
    {0},
};

const ob_workload stages_workload = {
    .name = "stages",
    .summary = "every part of a stage",
    .params = params,
    .problem_bytes = sizeof(box),
    .awkward = points,
    .quick = points,
    .full = points,
    .plan = plan,
    .fill = fill,
    .reference = reference,
    .check = check,
    .can_save = can_save,
};
