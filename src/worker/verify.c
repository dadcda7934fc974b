// No check, no time: what is looked at after a run.
#include "worker/case.h"

#include "host/pool.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

typedef struct digest_job {
    const unsigned char *data;
    size_t bytes;
    _Atomic uint64_t sum;
} digest_job;

// Each word is mixed with its place and the results are added, so the thread count doesn't matter.
static void digest_share(void *argument, int thread, int threads) {
    digest_job *j = argument;
    const ob_range mine = ob_share((j->bytes + 7) / 8, thread, threads);
    uint64_t sum = 0;
    for (size_t i = mine.begin; i < mine.end; i++) {
        uint64_t word = 0;
        if (8 * i + 8 <= j->bytes)
            memcpy(&word, j->data + 8 * i, 8);
        else
            memcpy(&word, j->data + 8 * i, j->bytes % 8);
        word = (word ^ word >> 29 ^ i) * UINT64_C(0x9E3779B97F4A7C15);
        sum += word ^ word >> 32;
    }
    atomic_fetch_add(&j->sum, sum);
}

typedef struct comparison {
    const char *one, *other;
    size_t bytes;
    atomic_bool differs;
} comparison;

static void compare_share(void *argument, int thread, int threads) {
    comparison *j = argument;
    const ob_range mine = ob_share(j->bytes, thread, threads);
    if (memcmp(j->one + mine.begin, j->other + mine.begin, mine.end - mine.begin) != 0)
        atomic_store(&j->differs, true);
}

static bool differ(const void *one, const void *other, size_t bytes) {
    comparison job = {one, other, bytes};
    ob_pool_run(compare_share, &job);
    return atomic_load(&job.differs);
}

// Of the buffers that the user gets back.
static uint64_t digest(const ob_case *c) {
    digest_job job = {0};
    for (int i = 0; i < c->problem->buffers; i++) {
        if (!(c->problem->plan.buffers[i].transfers & OB_OUT_AT_END))
            continue;
        job.data = ob_case_result(c)[i];
        job.bytes = c->problem->plan.buffers[i].bytes;
        ob_pool_run(digest_share, &job);
    }
    return atomic_load(&job.sum);
}

static ob_status inspect(ob_case *c, int64_t steps) {
    const ob_problem *p = c->problem;
    void *const *result = ob_case_result(c);
    for (int i = 0; i < c->block_count; i++)
        OB_TRY(ob_block_check_guards(&c->blocks[i]));
    for (int i = 0; i < p->buffers; i++)
        if (p->plan.buffers[i].role == OB_INPUT && differ(result[i], p->input[i], p->plan.buffers[i].bytes))
            return ob_fail(OB_WRONG, "changed its input, the %s", p->plan.buffers[i].name);
    if (steps == p->steps) {
        const uint64_t bits = digest(c);
        if (c->verified++ == 0)
            c->first_digest = bits;
        c->same_bits = bits == c->first_digest;
    }
    const ob_answer answer = {
        .input = p->input,
        .result = result,
        .reference = steps == p->steps ? p->reference : p->early_reference,
        .steps = steps,
        .accuracy = c->variant->accuracy,
    };
    double error = 0;
    const ob_status status = p->workload->check(p->state, &answer, &error);
    c->max_error = fmax(c->max_error, error);
    if (status == OB_OK && p->workload->figure)
        ob_metric(&c->run, p->workload->figure_name, p->workload->figure(p->state, result));
    return status;
}

ob_status ob_case_verify(ob_case *c, int64_t steps) {
    ob_status status = ob_pool_wake(c->pool_threads);
    if (status == OB_OK)
        status = inspect(c, steps);
    OB_TRY(ob_pool_rest());
    if (status == OB_WRONG && steps != c->problem->steps)
        ob_set_message("after %lld steps: %s", (long long)steps, ob_message());
    else if (status == OB_WRONG && c->verified > 1)
        ob_set_message("right at first, but not when run again: %s", ob_message());
    return status;
}

ob_status ob_case_checked_run(ob_case *c, int64_t steps, ob_timing *timing) {
    ob_status status = ob_case_wake(c);
    if (status == OB_OK)
        status = ob_case_reset(c);
    if (status == OB_OK)
        status = ob_case_run(c, steps, timing);
    if (status == OB_OK)
        status = ob_case_collect(c);
    OB_TRY(c->backend->rest());
    return status == OB_OK ? ob_case_verify(c, steps) : status;
}
