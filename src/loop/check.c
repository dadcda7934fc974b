// Judges a variant's result against a loop's reference, and whether that reference can tell right from wrong.
#include "loop/loop.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The median of the finite magnitudes, without those that equal the largest.
double ob_loop_typical(double *values, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (isfinite(values[i]))
            values[kept++] = fabs(values[i]);
    qsort(values, kept, sizeof *values, ascending);
    const double largest = kept ? values[kept - 1] : 0;
    while (kept && values[kept - 1] == largest)
        kept--;
    return kept ? values[kept / 2] : 0;
}

// An array of the reference, as floats or doubles.
typedef struct floats {
    const void *right, *widened;
    size_t bytes, count;
    double floor; // an element near zero is often the difference of larger ones, so this is the least scale
} floats;

static double value_at(const floats *f, const void *values, size_t i) {
    return f->bytes == sizeof(float) ? ((const float *)values)[i] : ((const double *)values)[i];
}

static floats floats_of(const ob_loop_problem *p, const void *reference, int array) {
    floats f = {ob_loop_expected(p, reference, array, false), ob_loop_expected(p, reference, array, true),
                ob_loop_float_bytes(p->loop, array)};
    f.count = ob_loop_bytes(p, array) / f.bytes;
    double sample[OB_LOOP_SAMPLE];
    size_t taken = 0;
    for (size_t i = 0; i < f.count; i += f.count / OB_LOOP_SAMPLE + 1)
        sample[taken++] = value_at(&f, f.right, i);
    f.floor = ob_loop_typical(sample, taken);
    return f;
}

static ob_loop_total element_of(const floats *f, const void *values, size_t i) {
    const double value = value_at(f, values, i);
    return (ob_loop_total){value, fmax(fabs(value), f->floor)};
}

// In the tolerance's terms. A NaN or an infinity is right only where the reference has the same.
static double error_from(double got, ob_loop_total right) {
    if (got == right.value || (isnan(got) && isnan(right.value)))
        return 0;
    const double excess = fabs(got - right.value) - right.rounding;
    return !isfinite(got - right.value) ? INFINITY : excess > 0 ? excess / right.scale : 0;
}

// A long sum in order drifts, and one in vectors drifts less. So a result is right beside the loop as
// written, and also beside the widened loop, give or take a quarter of that drift: a vector has four lanes or
// more.
static double error_from_either(double got, ob_loop_total right, ob_loop_total widened) {
    if (isfinite(right.value - widened.value))
        widened.rounding += fabs(right.value - widened.value) / 4;
    return fmin(error_from(got, right), error_from(got, widened));
}

static double error_at(const floats *f, double got, size_t i) {
    const ob_loop_total right = element_of(f, f->right, i);
    return f->widened ? error_from_either(got, right, element_of(f, f->widened, i)) : error_from(got, right);
}

static double error_of_total(const ob_loop *loop, const ob_loop_findings *findings, double got) {
    return *loop->widened ? error_from_either(got, findings->total, findings->widened_total)
                          : error_from(got, findings->total);
}

static const char *const advice =
    "; does an iteration use what another writes, or LOOP_TOLERANCE need raising?";

static ob_status check_floats(const ob_loop_problem *p, const void *reference, const void *values, int array,
                              double *max_error) {
    const ob_loop_array *a = &p->loop->arrays[array];
    const floats f = floats_of(p, reference, array);
    const int digits = f.bytes == sizeof(float) ? 9 : 17;
    for (size_t i = 0; i < f.count; i++) {
        const double got = value_at(&f, values, i), error = error_at(&f, got, i);
        *max_error = fmax(*max_error, error);
        if (error > p->loop->tolerance)
            return ob_fail(OB_WRONG, "%s[%zu] has %.*g, and %.*g when the loop runs in order: off by %.2g%s",
                           a->name, i * f.bytes / a->element_bytes, digits, got, digits,
                           value_at(&f, f.right, i), error, advice);
    }
    return OB_OK;
}

static ob_text whole_text(const ob_loop_array *a, const char *elements, size_t i) {
    uint64_t bits = 0; // little-endian
    memcpy(&bits, elements + i * a->element_bytes, a->element_bytes);
    const size_t spare = 64 - 8 * a->element_bytes;
    return a->kind == OB_SIGNED ? ob_format("%" PRId64, (int64_t)(bits << spare) >> spare)
                                : ob_format("%" PRIu64, bits);
}

// For arrays that are known to differ.
static ob_status report_bytes(const ob_loop_array *a, const char *got, const char *expected) {
    size_t at = 0;
    while (got[at] == expected[at])
        at++;
    at /= a->element_bytes;
    if (a->kind == OB_BYTES)
        return ob_fail(OB_WRONG, "%s[%zu] differs from the loop run in order%s", a->name, at, advice);
    return ob_fail(OB_WRONG, "%s[%zu] is %s, and %s when the loop runs in order%s", a->name, at,
                   whole_text(a, got, at).s, whole_text(a, expected, at).s, advice);
}

ob_status ob_loop_compare(const ob_loop_problem *p, const void *reference, void *const *arrays, double total,
                          double *max_error) {
    for (int i = 0; i < p->loop->array_count; i++) {
        const ob_loop_array *a = &p->loop->arrays[i];
        const void *expected = ob_loop_expected(p, reference, i, false);
        if (ob_loop_writes(a) && memcmp(arrays[i], expected, ob_loop_bytes(p, i)) != 0)
            OB_TRY(ob_loop_float_bytes(p->loop, i) ? check_floats(p, reference, arrays[i], i, max_error)
                                                   : report_bytes(a, arrays[i], expected));
    }
    const ob_loop_findings *findings = reference;
    const double error = p->loop->reduction ? error_of_total(p->loop, findings, total) : 0;
    *max_error = fmax(*max_error, error);
    if (error > p->loop->tolerance)
        return ob_fail(OB_WRONG, "the result is %.17g, and %.17g when the loop runs in order%s", total,
                       findings->total.value, advice);
    return OB_OK;
}

ob_status ob_loop_check(const void *problem, const ob_answer *answer, double *max_error) {
    const ob_loop_problem *p = problem;
    const ob_loop_findings *findings = answer->reference;
    *max_error = 0;
    if (*findings->fault.s)
        return ob_fail(OB_WRONG, "%s", findings->fault.s);
    return ob_loop_compare(p, findings, answer->result,
                           p->loop->reduction ? ob_loop_result(p, answer->result) : 0, max_error);
}

double ob_loop_result(const void *problem, void *const *result) {
    return *(const double *)result[((const ob_loop_problem *)problem)->loop->array_count];
}

// What an array of the reference is worth, from least to most.
typedef enum evidence { ALL_ZERO, ALL_POISON, UNCHANGED, NOT_FINITE, TELLING } evidence;

// An element tells if it is finite, and neither zero nor its own starting value would pass for it.
static evidence weigh_floats(const floats *f, const void *start, double tolerance) {
    evidence found = ALL_ZERO;
    for (size_t i = 0; i < f->count; i++) {
        if (!isfinite(value_at(f, f->right, i)))
            found = NOT_FINITE;
        else if (error_at(f, 0, i) <= tolerance)
            continue;
        else if (!start || error_at(f, value_at(f, start, i), i) > tolerance)
            return TELLING;
        else if (found == ALL_ZERO)
            found = UNCHANGED;
    }
    return found;
}

static evidence weigh_bytes(const unsigned char *right, const void *start, size_t bytes) {
    const bool uniform = bytes == 0 || memcmp(right, right + 1, bytes - 1) == 0;
    if (bytes == 0 || (uniform && right[0] == 0))
        return ALL_ZERO;
    if (start)
        return memcmp(right, start, bytes) == 0 ? UNCHANGED : TELLING;
    return uniform && right[0] == 0xFF ? ALL_POISON : TELLING;
}

static evidence weigh(const ob_loop_problem *p, void *const *input, const void *reference, int array) {
    const void *start = p->loop->arrays[array].role == OB_STATE ? input[array] : NULL;
    if (!ob_loop_float_bytes(p->loop, array))
        return weigh_bytes(ob_loop_expected(p, reference, array, false), start, ob_loop_bytes(p, array));
    const floats f = floats_of(p, reference, array);
    return weigh_floats(&f, start, p->loop->tolerance);
}

// One telling array or result is enough, since another may rightly be zero; but one that has overflowed hides
// whatever was computed on the way there. State that returns to its start was checked after the first step.
ob_status ob_loop_proves(const void *problem, void *const *input, const void *reference) {
    static const char *const words[] = {"zero throughout", "all 0xFF bytes, as an unwritten array is",
                                        "what it was at the start"};
    const ob_loop_problem *p = problem;
    const ob_loop *loop = p->loop;
    const ob_loop_findings *findings = reference;
    if (*findings->fault.s)
        return OB_OK; // it fails every variant
    if (p->n == 0)
        return ob_fail(OB_BAD_INPUT, "with n=0 there is nothing to compute");
    const double total = findings->total.value;
    bool tells = loop->reduction && isfinite(total) && error_of_total(loop, findings, 0) > loop->tolerance;
    ob_text causes = loop->reduction ? ob_format("the result is %g", total) : ob_format("%s", "");
    for (int i = 0; i < loop->array_count; i++) {
        if (!ob_loop_writes(&loop->arrays[i]))
            continue;
        const evidence found = weigh(p, input, reference, i);
        if (found == NOT_FINITE)
            return ob_fail(OB_BAD_INPUT,
                           "all that the loop computes in %s is infinite or NaN, which a wrong variant would "
                           "match: use fewer steps, or an input that stays finite",
                           loop->arrays[i].name);
        tells |= found == TELLING || (found == UNCHANGED && findings->first_step_proves);
        if (found != TELLING)
            causes = ob_format("%s%s%s is %s", causes.s, *causes.s ? " and " : "", loop->arrays[i].name,
                               words[found]);
    }
    if (tells)
        return OB_OK;
    return ob_fail(
        OB_BAD_INPUT, "%s%s, which a variant that does no work would match: change the input or the steps%s",
        *causes.s ? causes.s : "the loop writes nothing", loop->tolerance > 0 ? ", within the tolerance" : "",
        loop->tolerance > 0 ? ", or lower LOOP_TOLERANCE" : "");
}
