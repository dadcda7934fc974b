#include "function/expectation.h"

#include <math.h>
#include <stdlib.h>

void ob_forget_expectation(ob_function_problem *p) {
    if (p->expectation)
        arrfree(p->expectation->bounds);
    free(p->expectation);
    p->expectation = NULL;
}

const size_t *ob_shape_of(const ob_function_problem *p, const ob_bound *b) {
    return b->argument->rank ? p->shapes[b->argument - p->function->description->arguments].shape : NULL;
}

void ob_list_bounds(ob_function_problem *p) {
    ob_forget_expectation(p);
    const ob_function *f = p->function;
    const ob_description *d = f->description;
    ob_expectation *x = p->expectation = ob_allocate(sizeof *x);
    *x = (ob_expectation){0};
    size_t offset = 0;
    for (int i = 0; i <= d->argument_count; i++) {
        const bool is_result = i == d->argument_count;
        const ob_argument *a = is_result ? &d->result : &d->arguments[i];
        const int buffer = is_result ? f->result_buffer : f->buffers[i];
        const size_t bytes = is_result ? a->bytes : p->bytes[i];
        if (buffer < 0 || !a->written)
            continue;
        x->offsets[buffer] = offset;
        offset += (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
        for (const ob_member *m = a->members; m < a->members + a->member_count; m++)
            arrput(x->bounds, ((ob_bound){a, m, buffer, bytes / a->bytes * m->count, .rounds = d->rounds,
                                          .given = f->tolerance}));
    }
}

// A size that the user asked for, at which there may well be nothing to compute.
static bool is_at_edge(const ob_function_problem *p) {
    const ob_function *f = p->function;
    bool any_empty = false, all_tiny = f->sizes != 0;
    for (int i = 0; i < f->description->argument_count; i++)
        if (ob_is_size_argument(f, i)) {
            any_empty |= f->given[i] && p->values[i].count <= 1;
            all_tiny &= f->given[i] && p->values[i].count < OB_TINY_SIZE;
        }
    return any_empty || all_tiny;
}

ob_status ob_function_proves(const void *problem, void *const *input, const void *reference) {
    const ob_function_problem *p = problem;
    const ob_description *d = p->function->description;
    if (is_at_edge(p))
        return OB_OK;
    OB_EACH(b, p->expectation->bounds) {
        if (ob_shows_work(b, input[b->buffer], (const char *)reference + p->expectation->offsets[b->buffer]))
            return OB_OK;
    }
    return ob_fail(OB_BAD_INPUT,
                   "%s leaves its data as it was, or gives only zeros or values that aren't finite, so doing "
                   "nothing would pass. See to its parameters, write %s_fill, or give --input",
                   d->name, d->name);
}

double ob_function_tolerance(const void *problem, void *const *result) {
    double widest = 0;
    (void)result;
    OB_EACH(b, ((const ob_function_problem *)problem)->expectation->bounds) {
        widest = b->largest > 0 && ob_is_useful(b) ? fmax(widest, ob_relative_bound(b)) : widest;
    }
    return strtod(ob_format("%.1e", widest).s, NULL); // further digits are chance
}

// OB_LOSSY marks the builds that add in the user's own types and order.
ob_status ob_function_check(const void *problem, const ob_answer *answer, double *max_error) {
    const ob_function_problem *p = problem;
    const ob_expectation *x = p->expectation;
    const bool serial_sums = answer->accuracy == OB_LOSSY;
    ob_status status = OB_OK;
    *max_error = 0;
    OB_EACH(b, x->bounds) {
        const void *expected = (const char *)answer->reference + x->offsets[b->buffer],
                   *got = answer->result[b->buffer];
        const ob_judgement found = ob_judge(b, expected, got, serial_sums ? OB_SERIAL_SUMS : OB_STRICT);
        *max_error = fmax(*max_error, found.error);
        if (!found.misses || status == OB_WRONG)
            continue;
        const ob_text miss = ob_miss_text(b, ob_shape_of(p, b), found.first, expected, got);
        if (serial_sums && p->function->description->narrow_sums &&
            !ob_judge(b, expected, got, OB_STALLED_SUMS).misses)
            status =
                ob_fail(OB_INEXACT, "%s: a long sum in float loses its small terms; add in double", miss.s);
        else
            status =
                ob_fail(OB_WRONG,
                        "%s, with %zu of %zu beyond the tolerance of %.1g; it comes from the loop at %s%s%s",
                        miss.s, found.misses, b->count, ob_relative_bound(b), b->argument->writers,
                        *x->conflict ? "; " : "", x->conflict);
    }
    return status;
}
