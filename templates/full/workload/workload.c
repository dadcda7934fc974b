// myname: stretches 16-bit pixels over the range 0 to 255. That is no single loop: all threads must agree on
// the lowest and highest pixel before any can go on. <offbench/workload.h> explains each function.
#include "kernel.h"

#include <offbench/file.h>
#include <offbench/random.h>
#include <offbench/workload.h>

static const ob_param params[] = {
    {"count", OB_COUNT, offsetof(problem, count), "1000000", "pixels", 1, 0x1p38},
    {0},
};

// What `check` tries, and the two suites of `run`.
static const ob_point awkward[] = {{"count=1"}, {"count=3 steps=2"}, {"count=257"}, {"count=100003"}, {0}};
static const ob_point quick[] = {{"count=1e4"}, {"count=1e7"}, {0}};
static const ob_point full[] = {{"count=1e4"}, {"count=1e6"}, {"count=1e8"}, {"count=1e8 steps=10"}, {0}};

static ob_status plan(void *state, ob_plan *out) {
    const size_t count = (size_t)((const problem *)state)->count;
    *out = (ob_plan){
        .buffers = {[PIXELS] = {"pixels", count * sizeof(uint16_t), OB_INPUT, OB_IN_EACH_STEP},
                    [STRETCHED] = {"stretched pixels", count, OB_OUTPUT, OB_OUT_AT_END | OB_OUT_EACH_STEP}},
        .reference_bytes = count,
        .item = "pixel",
        .step_items = (double)count,
        .step_flops = 6 * (double)count,
        .pass_bytes = 5 * (double)count,
    };
    return OB_OK;
}

static ob_status fill(void *state, uint64_t seed, void *const *input) {
    uint16_t *pixels = input[PIXELS];
    for (int64_t i = 0; i < ((const problem *)state)->count; i++)
        pixels[i] = (uint16_t)(1000 + ob_random_at(seed, 0, (uint64_t)i).bits[0] % 50000);
    return OB_OK;
}

// Written apart from kernel.h, so that a slip there shows.
static ob_status reference(const void *state, void *const *input, int64_t steps, void *expected) {
    (void)steps; // each gives the same
    const int64_t count = ((const problem *)state)->count;
    const uint16_t *pixels = input[PIXELS];
    int64_t low = UINT16_MAX, high = 0;
    for (int64_t i = 0; i < count; i++) {
        low = ob_min(low, pixels[i]);
        high = ob_max(high, pixels[i]);
    }
    for (int64_t i = 0; i < count; i++)
        ((uint8_t *)expected)[i] = (uint8_t)(255 * (pixels[i] - low) / ob_max(high - low, 1));
    return OB_OK;
}

static ob_status check(const void *state, const ob_answer *answer, double *max_error) {
    const uint8_t *got = answer->result[STRETCHED], *expected = answer->reference;
    for (int64_t i = 0; i < ((const problem *)state)->count; i++) {
        *max_error = got[i] > expected[i] ? got[i] - expected[i] : expected[i] - got[i];
        if (got[i] != expected[i])
            return ob_fail(OB_WRONG, "pixel %lld is %d instead of %d", (long long)i, got[i], expected[i]);
    }
    return OB_OK;
}

static ob_status can_save(ob_paths paths) {
    return ob_file_can_replace(paths.main);
}

static ob_status save(const void *state, void *const *result, ob_paths paths) {
    return ob_file_write(paths.main, result[STRETCHED], (size_t)((const problem *)state)->count);
}

const ob_workload myname_workload = {
    .name = "myname",
    .summary = "stretches 16-bit pixels over the range 0 to 255",
    .params = params,
    .problem_bytes = sizeof(problem),
    .awkward = awkward,
    .quick = quick,
    .full = full,
    .plan = plan,
    .fill = fill,
    .reference = reference,
    .check = check,
    .can_save = can_save,
    .save = save,
};
