// A loop's plan, reference and check. The reference is the user's loop itself, run in order on one thread:
// any backend that differs from it shows a race, or a result that depends on the backend.
#include "loop/loop.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64, POISON = 0xFF };

// The reference holds the reduction and the magnitude of its terms, then each array that the loop writes.
static size_t reference_offset(const ob_loop_problem *p, int array) {
    size_t offset = ALIGNMENT;
    for (int i = 0; i < array; i++)
        if (ob_loop_writes(&p->loop->arrays[i]))
            offset =
                ob_size_add(offset, ob_size_add(ob_loop_bytes(p, i), ALIGNMENT - 1) & -(size_t)ALIGNMENT);
    return offset;
}

ob_status ob_loop_plan(ob_loop_problem *p, ob_plan *plan) {
    const ob_loop *loop = p->loop;
    int64_t declared[OB_MAX_LOOP_ARRAYS];
    const double flops = loop->measure(p, declared);
    *plan = (ob_plan){.item = "iteration", .step_items = (double)p->n, .step_flops = flops * (double)p->n};
    for (int i = 0; i < loop->array_count; i++) {
        const ob_loop_array *a = &loop->arrays[i];
        if (!p->from_files || !ob_loop_reads(a))
            p->lengths[i] = declared[i] < 0 ? -1 - declared[i] : declared[i];
        else if (declared[i] >= 0 && declared[i] != p->lengths[i])
            return ob_fail(OB_BAD_INPUT, "the input has %lld elements of %s, and n=%lld calls for %lld",
                           (long long)p->lengths[i], a->name, (long long)p->n, (long long)declared[i]);
        const unsigned out = ob_loop_writes(a) ? OB_OUT_AT_END | OB_OUT_EACH_STEP : 0;
        plan->buffers[i] = (ob_buffer){a->name, ob_loop_bytes(p, i), a->role,
                                       out | (ob_loop_reads(a) ? OB_IN_EACH_STEP : 0)};
        plan->pass_bytes += (double)ob_loop_bytes(p, i) * (ob_loop_reads(a) + ob_loop_writes(a));
    }
    if (loop->reduction)
        plan->buffers[loop->array_count] =
            (ob_buffer){"result", sizeof(double), OB_OUTPUT, OB_OUT_AT_END | OB_OUT_EACH_STEP};
    plan->reference_bytes = reference_offset(p, loop->array_count);
    return p->from_files ? loop->validate(p, p->loaded) : OB_OK;
}

void ob_loop_close(void *problem) {
    ob_loop_problem *p = problem;
    for (int i = 0; i < OB_MAX_LOOP_ARRAYS; i++) {
        free(p->loaded[i]);
        p->loaded[i] = NULL;
    }
}

// What `fill` leaves out is zero.
ob_status ob_loop_fill(void *problem, uint64_t seed, void *const *input) {
    const ob_loop_problem *p = problem;
    for (int i = 0; i < p->loop->array_count; i++) {
        if (p->loaded[i])
            ob_pool_copy(input[i], p->loaded[i], ob_loop_bytes(p, i));
        else if (input[i])
            memset(input[i], 0, ob_loop_bytes(p, i));
    }
    if (!p->from_files)
        p->loop->fill(p, seed, input);
    ob_loop_close(problem);
    return OB_OK;
}

ob_status ob_loop_reference(const void *problem, void *const *input, int64_t steps, void *reference) {
    const ob_loop_problem *p = problem;
    void *buffers[OB_MAX_LOOP_ARRAYS];
    bool has_state = false;
    for (int i = 0; i < p->loop->array_count; i++) {
        const ob_role role = p->loop->arrays[i].role;
        buffers[i] = role == OB_INPUT ? input[i] : (char *)reference + reference_offset(p, i);
        if (role == OB_STATE)
            ob_pool_copy(buffers[i], input[i], ob_loop_bytes(p, i));
        else if (role == OB_OUTPUT)
            memset(buffers[i], POISON, ob_loop_bytes(p, i));
        has_state |= role == OB_STATE;
    }
    // Without state, every step gives the same.
    for (int64_t step = 0; step < (has_state ? steps : 1); step++)
        p->loop->step(p, buffers, reference);
    return OB_OK;
}

double ob_loop_number(const void *elements, ob_number_kind kind, size_t element_bytes, size_t i) {
    if (kind == OB_FLOATING)
        return element_bytes == sizeof(float) ? ((const float *)elements)[i] : ((const double *)elements)[i];
    uint64_t bits = 0; // little-endian
    memcpy(&bits, (const char *)elements + i * element_bytes, element_bytes);
    const size_t spare = 64 - 8 * element_bytes;
    return kind == OB_SIGNED ? (double)((int64_t)(bits << spare) >> spare) : (double)bits;
}

static const char *const advice =
    "; does an iteration use what another writes, or LOOP_TOLERANCE need raising?";

static ob_status check_bytes(const ob_loop_array *a, const char *got, const char *expected, size_t bytes) {
    if (memcmp(got, expected, bytes) == 0)
        return OB_OK;
    size_t at = 0;
    while (got[at] == expected[at])
        at++;
    at /= a->element_bytes;
    if (a->kind == OB_BYTES)
        return ob_fail(OB_WRONG, "%s[%zu] differs from the loop run in order%s", a->name, at, advice);
    return ob_fail(OB_WRONG, "%s[%zu] is %.17g, and %.17g when the loop runs in order%s", a->name, at,
                   ob_loop_number(got, a->kind, a->element_bytes, at),
                   ob_loop_number(expected, a->kind, a->element_bytes, at), advice);
}

// An element near zero is often the difference of larger ones, so the median magnitude is the least scale.
// It comes from a sample, and unlike a mean can't be raised by a few huge elements.
static double typical_magnitude(const void *values, size_t part_bytes, size_t count) {
    enum { SAMPLE = 255 };
    double sample[SAMPLE];
    size_t taken = 0;
    for (size_t i = 0; i < count && taken < SAMPLE; i += count / SAMPLE + 1) {
        const double magnitude = fabs(ob_loop_number(values, OB_FLOATING, part_bytes, i));
        size_t at = taken;
        if (!isfinite(magnitude))
            continue;
        for (taken++; at > 0 && sample[at - 1] > magnitude; at--)
            sample[at] = sample[at - 1];
        sample[at] = magnitude;
    }
    return taken ? sample[taken / 2] : 0;
}

// A NaN is right only where the loop run in order gives one.
static ob_status check_floats(const ob_loop_array *a, const void *got, const void *expected, size_t bytes,
                              size_t part_bytes, double tolerance, double *max_error) {
    const size_t count = bytes / part_bytes;
    const double floor = typical_magnitude(expected, part_bytes, count);
    for (size_t i = 0; i < count; i++) {
        const double value = ob_loop_number(got, OB_FLOATING, part_bytes, i);
        const double right = ob_loop_number(expected, OB_FLOATING, part_bytes, i);
        if (value == right || (isnan(value) && isnan(right)))
            continue;
        const double error =
            isfinite(value - right) ? fabs(value - right) / fmax(fabs(right), floor) : INFINITY;
        *max_error = fmax(*max_error, error);
        if (error > tolerance)
            return ob_fail(OB_WRONG, "%s[%zu] has %.9g, and %.9g when the loop runs in order: off by %.2g%s",
                           a->name, i * part_bytes / a->element_bytes, value, right, error, advice);
    }
    return OB_OK;
}

// A sum in another order differs by up to n roundings of the sum of the magnitudes, even without a tolerance.
static ob_status check_reduction(const ob_loop_problem *p, double got, const double *expected,
                                 double *max_error) {
    const bool sums = p->loop->reduction == OB_SUM;
    if (got == expected[0] || (isnan(got) && isnan(expected[0])))
        return OB_OK;
    const double scale = sums ? expected[1] : fmax(fabs(expected[0]), expected[1] / (double)p->n);
    const double error = isfinite(got - expected[0]) ? fabs(got - expected[0]) / scale : INFINITY;
    *max_error = fmax(*max_error, error);
    if (error <= p->loop->tolerance + (sums ? (double)p->n * DBL_EPSILON : 0))
        return OB_OK;
    return ob_fail(OB_WRONG, "the result is %.17g, and %.17g when the loop runs in order%s", got, expected[0],
                   advice);
}

ob_status ob_loop_check(const void *problem, const ob_answer *answer, double *max_error) {
    const ob_loop_problem *p = problem;
    *max_error = 0;
    for (int i = 0; i < p->loop->array_count; i++) {
        const ob_loop_array *a = &p->loop->arrays[i];
        const char *got = answer->result[i],
                   *expected = (const char *)answer->reference + reference_offset(p, i);
        const size_t bytes = ob_loop_bytes(p, i);
        const size_t part_bytes = a->kind == OB_FLOATING ? a->element_bytes
                                  : a->kind == OB_BYTES  ? p->loop->struct_part_bytes
                                                         : 0;
        if (!ob_loop_writes(a) || memcmp(got, expected, bytes) == 0)
            continue;
        OB_TRY(part_bytes ? check_floats(a, got, expected, bytes, part_bytes, p->loop->tolerance, max_error)
                          : check_bytes(a, got, expected, bytes));
    }
    return p->loop->reduction
               ? check_reduction(p, ob_loop_result(p, answer->result), answer->reference, max_error)
               : OB_OK;
}

double ob_loop_result(const void *problem, void *const *result) {
    return *(const double *)result[((const ob_loop_problem *)problem)->loop->array_count];
}
