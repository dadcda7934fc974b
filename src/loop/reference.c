// A loop's reference is the user's body itself, run in order on one thread: a backend that differs from it
// shows a race, or a result that depends on the backend. Up to three such runs are made, side by side:
//   as written      with the OUT arrays poisoned, as a variant finds them
//   widened         with the variables of OB_SUMS_INTO in a wider type, to judge sums in another order
//   the probe       last iteration first, with the OUT arrays zeroed. If that differs, no variant is right
//   but by
//                   luck, and further runs find out which of the two changes did it.
#include "loop/loop.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64, POISON = 0xFF };

static size_t aligned(size_t bytes) {
    return ob_size_add(bytes, ALIGNMENT - 1) & -(size_t)ALIGNMENT;
}

static size_t offset_of(const ob_loop_problem *p, int array) {
    size_t offset = 0;
    for (int i = 0; i < array; i++)
        if (ob_loop_writes(&p->loop->arrays[i]))
            offset = ob_size_add(offset, aligned(ob_loop_bytes(p, i)));
    return offset;
}

size_t ob_loop_written_bytes(const ob_loop_problem *p) {
    return offset_of(p, p->loop->array_count);
}

size_t ob_loop_reference_bytes(const ob_loop_problem *p) {
    return ob_size_add(aligned(sizeof(ob_loop_findings)),
                       ob_size_mul(ob_loop_written_bytes(p), *p->loop->widened ? 2 : 1));
}

const void *ob_loop_expected(const ob_loop_problem *p, const void *reference, int array, bool widened) {
    if (widened && !*p->loop->widened)
        return NULL;
    return (const char *)reference + aligned(sizeof(ob_loop_findings)) +
           (widened ? ob_loop_written_bytes(p) : 0) + offset_of(p, array);
}

// What is gathered from the terms of a reduction.
typedef struct tally {
    long double sum, magnitudes, squares;
    double least, most;
    bool has_fractions;
    double sample[OB_LOOP_SAMPLE];
    size_t sampled;
} tally;

static void add_terms(tally *t, const double *terms, int64_t count) {
    long double sum = 0, magnitudes = 0, squares = 0;
    for (int64_t i = 0; i < count; i++) {
        const double term = terms[i];
        sum += term;
        magnitudes += fabs(term);
        squares += (long double)term * term;
        t->least = term < t->least ? term : t->least;
        t->most = term > t->most ? term : t->most;
        t->has_fractions = t->has_fractions || term != trunc(term);
    }
    t->sum += sum;
    t->magnitudes += magnitudes;
    t->squares += squares;
}

// Each term may be off by the tolerance. In a sum such errors mostly cancel, as the terms themselves may, so
// they grow with the terms' Euclidean norm; only the last bit of a float is allowed to add up. Adding in
// another order costs up to n roundings, and nothing if the terms are whole numbers. A minimum or maximum is
// one term, which may be the small difference of values of the others' size.
static ob_loop_total total_of(const ob_loop_problem *p, tally *t) {
    const double tolerance = p->loop->tolerance, magnitudes = (double)t->magnitudes;
    if (p->loop->reduction != OB_SUM) {
        const double value = p->loop->reduction == OB_MIN ? t->least : t->most;
        return (ob_loop_total){value, fabs(value),
                               fmin(tolerance, 16 * FLT_EPSILON) * ob_loop_typical(t->sample, t->sampled)};
    }
    const double reordering = t->has_fractions || magnitudes > 0x1p53 ? (double)p->n * DBL_EPSILON / 2 : 0;
    return (ob_loop_total){(double)t->sum, (double)fmaxl(fabsl(t->sum), sqrtl(t->squares)),
                           (double)((fmin(tolerance, FLT_EPSILON) + reordering) * t->magnitudes)};
}

typedef struct evaluation {
    ob_loop_iterations *iterations; // NULL if this run isn't needed
    bool backwards;
    void *buffers[OB_MAX_LOOP_ARRAYS];
    ob_loop_total total;
} evaluation;

static void run_step(const ob_loop_problem *p, evaluation *e, bool reduces) {
    enum { BATCH = 1024 };
    double terms[BATCH];
    tally t = {.least = INFINITY, .most = -INFINITY};
    const int64_t spacing = p->n / OB_LOOP_SAMPLE + 1;
    for (int64_t done = 0; done < p->n; done += BATCH) {
        const int64_t count = ob_min(BATCH, p->n - done), first = e->backwards ? p->n - done - count : done;
        e->iterations(p, e->buffers, first, count, e->backwards, terms);
        if (!reduces)
            continue;
        add_terms(&t, terms, count);
        for (int64_t i = ob_pieces(first, spacing) * spacing; i < first + count; i += spacing)
            t.sample[t.sampled++] = terms[i - first];
    }
    if (reduces)
        e->total = total_of(p, &t);
}

enum { AS_WRITTEN, WIDENED, PROBE, EVALUATIONS };

typedef struct job {
    const ob_loop_problem *p;
    evaluation runs[EVALUATIONS];
    int64_t steps;
} job;

static void run_steps(void *argument, int thread, int threads) {
    job *j = argument;
    for (int i = thread; i < EVALUATIONS; i += threads)
        for (int64_t step = 1; j->runs[i].iterations && step <= j->steps; step++)
            run_step(j->p, &j->runs[i], j->p->loop->reduction && step == j->steps);
}

static void advance(job *j, int64_t steps, ob_loop_findings *findings) {
    j->steps = steps;
    ob_pool_run(run_steps, j);
    findings->total = j->runs[AS_WRITTEN].total;
    findings->widened_total = j->runs[WIDENED].total;
}

static evaluation start(const ob_loop_problem *p, ob_loop_iterations *iterations, void *const *input,
                        char *memory, int filling, bool backwards) {
    evaluation e = {iterations, backwards};
    for (int i = 0; iterations && i < p->loop->array_count; i++) {
        const ob_role role = p->loop->arrays[i].role;
        e.buffers[i] = role == OB_INPUT ? input[i] : memory + offset_of(p, i);
        if (role == OB_STATE)
            ob_pool_copy(e.buffers[i], input[i], ob_loop_bytes(p, i));
        else if (role == OB_OUTPUT)
            memset(e.buffers[i], filling, ob_loop_bytes(p, i));
    }
    return e;
}

// Says what is amiss with an element that differs between the poisoned and the zeroed run, or NULL. A
// struct's padding is never written either: that is a run of bytes shorter than the alignment, in every
// element.
static const char *fault_of(const ob_loop *loop, int array, const unsigned char *poisoned,
                            const unsigned char *zeroed, size_t at) {
    const ob_loop_array *a = &loop->arrays[array];
    const bool may_pad = a->kind == OB_BYTES && !loop->struct_part_bytes;
    size_t run = 0;
    bool unwritten = false, differs = false;
    for (size_t i = 0; i < a->element_bytes; i++) {
        const bool untouched = poisoned[at + i] == POISON && zeroed[at + i] == 0;
        const bool is_padding = may_pad && poisoned[i] == POISON && zeroed[i] == 0;
        run = untouched ? run + 1 : 0;
        unwritten |= run == a->alignment || (may_pad && untouched != is_padding);
        differs |= poisoned[at + i] != zeroed[at + i] && !(untouched && may_pad);
    }
    return unwritten ? "is left unwritten" : differs ? "is used before the loop has set it" : NULL;
}

// For a probe that has run in order.
static void find_undefined(const job *j, ob_text *fault) {
    const ob_loop *loop = j->p->loop;
    const evaluation *poisoned = &j->runs[AS_WRITTEN], *zeroed = &j->runs[PROBE];
    bool spreads = poisoned->total.value != zeroed->total.value &&
                   !(isnan(poisoned->total.value) && isnan(zeroed->total.value));
    ob_text outputs = {""};
    for (int i = 0; i < loop->array_count; i++) {
        const ob_loop_array *a = &loop->arrays[i];
        const size_t bytes = ob_loop_bytes(j->p, i);
        if (a->role == OB_OUTPUT)
            outputs = ob_format("%s%s%s", outputs.s, *outputs.s ? " or " : "", a->name);
        if (!ob_loop_writes(a) || memcmp(poisoned->buffers[i], zeroed->buffers[i], bytes) == 0)
            continue;
        spreads |= a->role == OB_STATE;
        const char *what = NULL;
        for (size_t at = 0; a->role == OB_OUTPUT && !what && at < bytes; at += a->element_bytes) {
            what = fault_of(loop, i, poisoned->buffers[i], zeroed->buffers[i], at);
            if (what)
                *fault = ob_format("%s%s%s[%zu] %s", fault->s, *fault->s ? "; " : "", a->name,
                                   at / a->element_bytes, what);
        }
    }
    if (spreads && !*fault->s)
        *fault = ob_format("the loop uses %s before it has set it", outputs.s);
    if (*fault->s)
        *fault = ob_format("%s. An OUT array starts undefined: set all of it, or declare it INOUT", fault->s);
}

static bool probe_agrees(const job *j, const ob_loop_findings *findings) {
    double error = 0;
    return ob_loop_compare(j->p, findings, j->runs[PROBE].buffers, j->runs[PROBE].total.value, &error) ==
           OB_OK;
}

// Runs the probe again with each of its changes alone. Neither shows if it differed only in a struct's
// padding.
static void find_fault(job *j, void *const *input, int64_t steps, void *spare, ob_loop_findings *findings) {
    const ob_loop *loop = j->p->loop;
    for (int backwards = 0; backwards <= 1 && !*findings->fault.s; backwards++) {
        j->runs[PROBE] = start(j->p, loop->as_written, input, spare, backwards ? POISON : 0, backwards);
        for (int64_t step = 1; step <= steps; step++)
            run_step(j->p, &j->runs[PROBE], loop->reduction && step == steps);
        if (!backwards)
            find_undefined(j, &findings->fault);
        else if (!probe_agrees(j, findings))
            findings->fault = ob_format("the loop depends on its order. Run backwards, %s", ob_message());
    }
}

static bool has_state(const ob_loop *loop) {
    for (int i = 0; i < loop->array_count; i++)
        if (loop->arrays[i].role == OB_STATE)
            return true;
    return false;
}

ob_status ob_loop_reference(const void *problem, void *const *input, int64_t steps, void *reference) {
    const ob_loop_problem *p = problem;
    const ob_loop *loop = p->loop;
    ob_loop_findings *findings = reference;
    *findings = (ob_loop_findings){0};
    char *arrays = (char *)reference + aligned(sizeof *findings);
    void *spare = NULL;
    if (ob_loop_written_bytes(p))
        OB_TRY(ob_host_allocate(ob_loop_written_bytes(p), "the reference", &spare));
    job j = {p,
             {[AS_WRITTEN] = start(p, loop->as_written, input, arrays, POISON, false),
              [WIDENED] = start(p, *loop->widened, input, arrays + ob_loop_written_bytes(p), POISON, false),
              [PROBE] = start(p, spare ? loop->as_written : NULL, input, spare, 0, true)}};
    steps = has_state(loop) ? steps : 1; // without state, every step gives the same
    advance(&j, 1, findings);
    if (steps > 1) {
        findings->first_step_proves = ob_loop_proves(p, input, reference) == OB_OK;
        advance(&j, steps - 1, findings);
    }
    if (spare && !probe_agrees(&j, findings))
        find_fault(&j, input, steps, spare, findings);
    free(spare);
    return OB_OK;
}
