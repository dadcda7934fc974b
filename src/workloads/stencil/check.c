#include "check.h"

#include "reference.h"

#include <offbench/host.h>

#include <float.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct findings {
    size_t wrong, first_wrong;
    double max_error;
} findings;

typedef struct job {
    const float *result, *reference;
    const float *magnitude; // NULL for an exact check
    double relative, absolute;
    size_t cells;
    pthread_mutex_t lock;
    findings found;
} job;

static bool same_bits(float a, float b) {
    uint32_t bits[2];
    memcpy(&bits[0], &a, sizeof a);
    memcpy(&bits[1], &b, sizeof b);
    return bits[0] == bits[1] || (isnan(a) && isnan(b));
}

static void compare_cell(const job *j, size_t i, findings *found) {
    const float got = j->result[i], expected = j->reference[i];
    // Merged weights may turn the sum of two opposite infinities, a NaN, into one infinity.
    if (same_bits(got, expected) || (j->magnitude && !isfinite(got) && !isfinite(expected)))
        return;
    const bool finite = isfinite(got) && isfinite(expected);
    const double error = finite ? fabs((double)got - expected) : INFINITY;
    found->max_error = fmax(found->max_error, error);
    if (j->magnitude && finite && error <= j->relative * fabsf(j->magnitude[i]) + j->absolute)
        return;
    if (found->wrong++ == 0)
        found->first_wrong = i;
}

static void compare_share(void *argument, int thread, int threads) {
    enum { BLOCK = 1024 };
    job *j = argument;
    const ob_range mine = ob_share(j->cells, thread, threads);
    findings found = {.first_wrong = SIZE_MAX};
    for (size_t begin = mine.begin; begin < mine.end; begin += BLOCK) {
        const size_t count = mine.end - begin < BLOCK ? mine.end - begin : BLOCK;
        if (memcmp((const void *)(j->result + begin), (const void *)(j->reference + begin),
                   count * sizeof(float)) != 0)
            for (size_t i = begin; i < begin + count; i++)
                compare_cell(j, i, &found);
    }
    (void)pthread_mutex_lock(&j->lock); // a default mutex has no errors to report
    j->found.wrong += found.wrong;
    j->found.first_wrong =
        found.first_wrong < j->found.first_wrong ? found.first_wrong : j->found.first_wrong;
    j->found.max_error = fmax(j->found.max_error, found.max_error);
    (void)pthread_mutex_unlock(&j->lock);
}

// A sum of 13 products, in any order, is off by at most 13 u times the sum of their magnitudes (u = 2^-24),
// plus 13 underflows. Two orders differ by twice that in a step, and later steps carry a difference on no
// faster than the stencil of the weights' magnitudes does. So that stencil, run on the input's magnitudes,
// bounds each cell. 14 instead of 13 covers the terms of second order and the bound's own rounding.
//
// The reference's own magnitude is no larger, and usually bound enough, which saves that run.
static ob_status compare_within_tolerance(const stencil *s, const ob_answer *answer, job *j) {
    stencil positive = *s;
    double gain = 0;
    for (int tap = 0; tap < STENCIL_TAPS; tap++) {
        positive.weights[tap] = fabsf(s->weights[tap]);
        gain += positive.weights[tap];
    }
    const double steps = (double)answer->steps;
    j->magnitude = j->reference;
    j->relative = expm1(14 * FLT_EPSILON * steps);
    j->absolute = 14 * FLT_TRUE_MIN * steps * pow(fmax(gain, 1), steps - 1);
    ob_pool_run(compare_share, j);
    if (j->found.wrong == 0)
        return OB_OK;

    float *magnitude = NULL;
    OB_TRY(ob_host_allocate(j->cells * sizeof(float), "the tolerance", (void **)&magnitude));
    const float *input = answer->input[STENCIL_GRID];
    for (size_t i = 0; i < j->cells; i++)
        magnitude[i] = fabsf(input[i]);
    const ob_status status = stencil_reference(&positive, magnitude, answer->steps);
    j->magnitude = magnitude;
    j->found = (findings){.first_wrong = SIZE_MAX};
    if (status == OB_OK)
        ob_pool_run(compare_share, j);
    free(magnitude);
    return status;
}

ob_status stencil_check(const stencil *s, const ob_answer *answer, double *max_error) {
    job j = {
        .result = answer->result[STENCIL_GRID],
        .reference = answer->reference,
        .cells = (size_t)(s->height * s->width),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .found = {.first_wrong = SIZE_MAX},
    };
    ob_status status = OB_OK;
    if (answer->accuracy == OB_EXACT)
        ob_pool_run(compare_share, &j);
    else
        status = compare_within_tolerance(s, answer, &j);
    *max_error = j.found.max_error;
    if (status != OB_OK || j.found.wrong == 0)
        return status;
    const size_t first = j.found.first_wrong;
    return ob_fail(OB_WRONG, "%zu of %zu cells are wrong; the first, [%zu][%zu], is %.9g instead of %.9g",
                   j.found.wrong, j.cells, first / (size_t)s->width, first % (size_t)s->width,
                   j.result[first], j.reference[first]);
}
