// What a function's result should be, and how closely.
//
// The reference is the user's file without OpenMP. The translated function is then run as a probe: with its
// parallel loops backwards, which must change nothing; and with noise wherever right builds may round
// differently, which gives the tolerance. A function with sums of floats is judged against a probe that adds
// in long double, once a probe that adds as written has agreed with the reference.
#include "function/evaluation.h"
#include "function/expectation.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

// A small problem gets many noisy probes, since each is a sample of few roundings.
enum { NOISY_PROBES = 3, MOST_NOISY_PROBES = 12, FIRST_PROBES = 4, MOST_TOLD = 6 };
static const double few_elements = 1e3, quick_s = 0.02;
// How long the watch may take: at a function's first point, at later ones, and to explain a failure.
static const double first_watch_s = 3, later_watch_s = 0.05, longest_watch_s = 20;

typedef struct study {
    ob_function_problem *p;
    ob_function *f;
    void *const *input;
    int64_t steps;
    ob_evaluation first[2];                                 // the reference and the watch
    ob_evaluation probes[FIRST_PROBES + MOST_NOISY_PROBES]; // those below, then the noisy ones
    ob_evaluation *backwards, *as_written, *centre;
    ob_evaluation *fused; // which only counts
    size_t probe_count;
} study;

// The first place where one evaluation is beyond the bounds round another, or "".
static ob_text first_miss(const study *s, const ob_evaluation *expected, const ob_evaluation *got) {
    OB_EACH(b, s->p->expectation->bounds) {
        const ob_judgement found =
            ob_judge(b, expected->results[b->buffer], got->results[b->buffer], OB_STRICT);
        if (found.misses)
            return ob_miss_text(b, ob_shape_of(s->p, b), found.first, expected->results[b->buffer],
                                got->results[b->buffer]);
    }
    return (ob_text){""};
}

static ob_status run(study *s, ob_evaluation *evaluations, size_t count) {
    OB_TRY(ob_run_evaluations(s->p, s->input, s->steps, evaluations, count));
    for (const ob_evaluation *e = evaluations; e < evaluations + count; e++)
        if (e->findings && e->findings->fault != OB_OK)
            return ob_at_this_size(s->p, ob_fail(e->findings->fault, "%s", e->findings->message),
                                   e->findings->needs_size);
    return OB_OK;
}

static ob_evaluation watch_for(double seconds) {
    return (ob_evaluation){"watch", .settings.reversed = OB_NO_LOOP, .watch_s = seconds,
                           .limit_s = 2 * seconds + 1};
}

// Whatever went wrong, an index out of bounds or a race is the likeliest cause, and the watch can say where.
static ob_status watch_again(study *s) {
    ob_evaluation *watch = &s->first[1];
    if (watch->findings->finished || watch->watch_s >= longest_watch_s)
        return OB_OK;
    ob_release_evaluation(watch);
    *watch = watch_for(longest_watch_s);
    return run(s, watch, 1);
}

static ob_status run_reference(study *s) {
    const ob_description *d = s->f->description;
    ob_evaluation *reference = &s->first[0];
    *reference = (ob_evaluation){"reference", .limit_s = ob_patience_s(s->p)};
    s->first[1] = watch_for(s->f->watched ? later_watch_s : first_watch_s);
    s->f->watched = true;
    OB_TRY(run(s, s->first, 2));
    if (reference->findings->finished) {
        s->f->longest_s = fmax(s->f->longest_s, reference->seconds);
        return OB_OK;
    }
    if (!reference->timed_out)
        OB_TRY(watch_again(s));
    const char *near = s->first[1].findings->last_access;
    const ob_text who = ob_format("%s: %s%s%s%s", d->where, d->name, near ? ", last seen at " : "",
                                  near ? near : "", near ? "," : "");
    return ob_at_this_size(s->p, ob_evaluation_failure(reference, who.s), true);
}

static ob_evaluation probe(const study *s, bool reduces, int reversed, int noise) {
    const uint64_t key =
        noise ? (UINT64_C(0x9E3779B97F4A7C15) * (uint64_t)(2 * noise + 1) ^ (uint64_t)noise << 40) | 1 : 0;
    return (ob_evaluation){"probe", .settings = {.reduces = reduces, .reversed = reversed, .noise_key = key},
                           .limit_s = 10 + 200 * s->first[0].seconds};
}

// Without sums, the order of the iterations changes no bit, so the backward probe serves as the centre.
static ob_status run_probes(study *s) {
    const ob_description *d = s->f->description;
    if (d->loops[d->loop_count - 1].is_added) {
        *(s->fused = &s->probes[s->probe_count++]) = probe(s, true, OB_NO_LOOP, 0);
        s->fused->settings.call.fuses = true;
    }
    s->backwards = s->as_written = s->centre = s->probes + s->probe_count;
    s->probes[s->probe_count++] = probe(s, true, OB_EVERY_LOOP, 0);
    if (d->sums) {
        *(s->as_written = &s->probes[s->probe_count++]) = probe(s, false, OB_NO_LOOP, 0);
        *(s->centre = &s->probes[s->probe_count++]) = probe(s, true, OB_NO_LOOP, 0);
    }
    s->fused = s->fused ? s->fused : s->centre;
    bool few = false;
    OB_EACH(b, s->p->expectation->bounds) {
        few |= (double)b->count < few_elements;
    }
    const int noisy = !d->rounds || s->f->tolerance > 0      ? 0
                      : few && s->first[0].seconds < quick_s ? MOST_NOISY_PROBES
                                                             : NOISY_PROBES;
    for (int i = 1; i <= noisy; i++)
        s->probes[s->probe_count++] = probe(s, true, d->sums ? OB_NO_LOOP : OB_EVERY_LOOP, i);
    return run(s, s->probes, s->probe_count);
}

static ob_status no_useful_bound(const study *s, const char *evidence) {
    return ob_at_this_size(
        s->p,
        ob_fail(
            OB_BAD_INPUT,
            "%s: no tolerance could tell a right result of %s from a wrong one: when only the last bits "
            "of its arithmetic change, %s. Take fewer steps, or give --tolerance. If the input is to blame, "
            "write %s_fill, give --input, or rule the sizes out with --require",
            s->f->description->where, s->f->description->name, evidence, s->f->description->name),
        true);
}

static ob_status add_noise(const study *s, const ob_evaluation *noisy) {
    if (!noisy->findings->finished)
        return no_useful_bound(s, noisy->timed_out ? "it doesn't return" : "it crashes");
    const bool diverged = noisy->findings->probe.decisions != s->centre->findings->probe.decisions;
    OB_EACH(b, s->p->expectation->bounds) {
        ob_add_noise(b, s->centre->results[b->buffer], noisy->results[b->buffer], diverged);
    }
    return OB_OK;
}

// A test for convergence that came within the noise of going the other way may do so in a right variant,
// though it did in no probe. The number of the closest such test, or 0.
static int64_t closest_decision(const study *s) {
    const ob_probe *centre = &s->centre->findings->probe;
    int64_t closest = 0;
    double least_margin = 8;
    for (const ob_evaluation *e = s->centre + 1; e < s->probes + s->probe_count; e++)
        for (int64_t k = centre->decisions; e->findings->probe.decisions == centre->decisions && k > 0 &&
                                            k > centre->decisions - OB_KEPT_GAPS;
             k--) {
            const double gap = centre->gaps[k % OB_KEPT_GAPS];
            const double margin = fabs(gap) / fabs(e->findings->probe.gaps[k % OB_KEPT_GAPS] - gap);
            closest = margin < least_margin ? k : closest;
            least_margin = margin < least_margin ? margin : least_margin;
        }
    return closest;
}

static ob_status derive_bounds(study *s) {
    OB_EACH(b, s->p->expectation->bounds) {
        ob_survey(b, s->centre->results[b->buffer]);
        if (s->as_written != s->centre)
            ob_set_drift(b, s->centre->results[b->buffer], s->as_written->results[b->buffer]);
    }
    for (const ob_evaluation *e = s->centre + 1; e < s->probes + s->probe_count; e++)
        OB_TRY(add_noise(s, e));
    ob_evaluation turned = probe(s, true, OB_NO_LOOP, 0);
    turned.settings.inverted = closest_decision(s);
    if (!turned.settings.inverted)
        return OB_OK;
    ob_status status = run(s, &turned, 1);
    if (status == OB_OK)
        status = add_noise(s, &turned);
    ob_release_evaluation(&turned);
    return status;
}

// Whether a probe with these settings gives the reference's result, or failing that where it first doesn't.
static ob_status try_probe(study *s, const ob_evaluation *expected, bool reduces, int reversed,
                           ob_text *miss) {
    ob_evaluation e = probe(s, reduces, reversed, 0);
    const ob_status status = run(s, &e, 1);
    if (status == OB_OK)
        *miss = e.findings->finished ? first_miss(s, expected, &e)
                                     : ob_format("it %s", e.timed_out ? "doesn't return" : "crashes");
    ob_release_evaluation(&e);
    return status;
}

static ob_status explain_disagreement(study *s) {
    const ob_description *d = s->f->description;
    ob_text miss;
    OB_TRY(watch_again(s));
    OB_TRY(try_probe(s, s->first, false, OB_NO_LOOP, &miss));
    if (*miss.s)
        return ob_at_this_size(
            s->p,
            ob_fail(OB_WRONG,
                    "%s: even on one thread, %s gives other results with its OpenMP directives than without "
                    "them: %s. Does it need the value that a private variable had before or after its loop, "
                    "or read "
                    "memory that it hasn't set?",
                    d->where, d->name, miss.s),
            true);
    const char *conflict = s->first[1].findings->conflict;
    int loop = 0;
    for (; loop < d->loop_count && !*miss.s; loop++)
        OB_TRY(
            try_probe(s, d->sums && s->centre->findings->finished ? s->centre : s->first, true, loop, &miss));
    return ob_at_this_size(
        s->p,
        ob_fail(OB_WRONG,
                "%s: this loop's result depends on the order of its iterations, so it can't run in "
                "parallel. Run backwards, %s%s%s",
                *miss.s ? d->loops[loop - 1].where : d->loops->where,
                *miss.s ? miss.s : "together with the others, it gives another result", *conflict ? "; " : "",
                conflict),
        false);
}

static ob_status refuse_nan(const study *s) {
    const ob_description *d = s->f->description;
    OB_EACH(b, s->p->expectation->bounds) {
        ob_bound seen = *b;
        if (b->member->kind == 'f' && !s->p->from_input && !d->has_fill)
            ob_survey(&seen, s->first->results[b->buffer]);
        if (10 * seen.nans > seen.count)
            return ob_at_this_size(
                s->p,
                ob_fail(OB_BAD_INPUT,
                        "%s: random input leaves NaN in %s, which checks nothing. Write %s_fill, with "
                        "the same parameters, to make input that suits it; or give --input",
                        d->where, b->argument->name, d->name),
                true);
    }
    return OB_OK;
}

// What has converged to nothing, such as a residual, is all noise. That is no harm where an array is held
// tight.
static ob_status require_useful_bounds(const study *s) {
    const double negligible = 1e-4;
    double held = -1;
    OB_EACH(b, s->p->expectation->bounds) {
        held = b->count > 1 && b->largest > 0 && ob_is_useful(b) ? fmax(held, b->largest) : held;
    }
    OB_EACH(b, s->p->expectation->bounds) {
        const double share = ob_relative_bound(b);
        if (!ob_is_useful(b) &&
            (held < 0 || !(b->count == 1 || b->noise.most[0] + b->largest <= negligible * held)))
            return no_useful_bound(s,
                                   ob_format(share < 8 ? "%s%s needs a tolerance of %.2g of its largest value"
                                                       : "%s%s changes entirely",
                                             b->argument->name, b->member->name, share)
                                       .s);
    }
    return OB_OK;
}

static void tell_user(const study *s) {
    const ob_description *d = s->f->description;
    const ob_findings *counted = s->centre->findings;
    ob_text bounds = {""};
    double widest = 0;
    OB_EACH(b, s->p->expectation->bounds) {
        const double share = ob_relative_bound(b);
        widest = fmax(widest, b->largest > 0 ? share : 0);
        if (b < s->p->expectation->bounds + MOST_TOLD)
            ob_append(&bounds, ", ", share > 0 ? "%s%s %.1g" : "%s%s exactly", b->argument->name,
                      b->member->name, share);
    }
    if (arrlen(s->p->expectation->bounds) > MOST_TOLD)
        ob_append(&bounds, ", ", "and for the rest at most %.1g", widest);
    if (s->f->told_tolerance == 0 || widest > 10 * s->f->told_tolerance) {
        ob_note("%s with %s: the %s tolerance, as a share of the largest value, is: %s", d->name,
                ob_sizes_text(s->p).s, s->f->tolerance > 0 ? "given" : "derived", bounds.s);
        s->f->told_tolerance = fmax(widest, DBL_MIN);
    }
    if (10 * counted->last_work < counted->first_work && !s->f->told_idle)
        ob_note(
            "%s: further calls do almost no work on what the first one left, so more steps say little here",
            d->name);
    s->f->told_idle |= 10 * counted->last_work < counted->first_work;
}

static void keep_results(const study *s, const ob_evaluation *expected, char *reference) {
    const ob_expectation *x = s->p->expectation;
    OB_EACH(b, x->bounds) {
        if (b->member == b->argument->members)
            ob_pool_copy(reference + x->offsets[b->buffer], expected->results[b->buffer],
                         b->count / b->member->count * b->argument->bytes);
    }
}

// For sizes at which a run on one thread takes too long. Nothing is probed, and so nothing is counted.
static ob_status trust_openmp(study *s, char *reference) {
    const ob_description *d = s->f->description;
    *s->first = (ob_evaluation){"omp/plain", .limit_s = ob_patience_s(s->p)};
    OB_TRY(run(s, s->first, 1));
    if (!s->first->findings->finished)
        return ob_at_this_size(
            s->p, ob_evaluation_failure(s->first, ob_format("%s: %s", d->where, d->name).s), true);
    OB_TRY(refuse_nan(s));
    OB_EACH(b, s->p->expectation->bounds) {
        ob_survey(b, s->first->results[b->buffer]);
    }
    keep_results(s, s->first, reference);
    s->p->expectation->conflict = "";
    return OB_OK;
}

static ob_status study_function(study *s, char *reference) {
    OB_TRY(run_reference(s));
    OB_TRY(refuse_nan(s));
    OB_TRY(run_probes(s));
    if (!s->backwards->findings->finished || !s->as_written->findings->finished ||
        !s->centre->findings->finished)
        return explain_disagreement(s);
    OB_TRY(derive_bounds(s));
    if (*first_miss(s, s->first, s->as_written).s ||
        (s->centre != s->backwards && *first_miss(s, s->centre, s->backwards).s))
        return explain_disagreement(s);
    OB_TRY(require_useful_bounds(s));
    keep_results(s, s->f->description->sums ? s->centre : s->first, reference);
    s->p->expectation->conflict = ob_intern(s->first[1].findings->conflict);
    s->p->flops = s->centre->findings->probe.flops;
    s->p->moved_bytes = s->centre->findings->probe.bytes;
    s->p->fused_bytes = s->fused->findings->probe.bytes;
    s->p->launches = s->centre->findings->probe.launches;
    tell_user(s);
    return OB_OK;
}

// The problem keeps the bounds and the counts, which the variants report.
ob_status ob_function_reference(const void *problem, void *const *input, int64_t steps, void *reference) {
    study *s = ob_allocate(sizeof *s);
    *s = (study){(ob_function_problem *)problem, .input = input, .steps = steps};
    s->f = s->p->function;
    ob_list_bounds(s->p);
    const ob_status status = (s->f->trusts_openmp ? trust_openmp : study_function)(s, reference);
    for (size_t i = 0; i < 2 + s->probe_count; i++)
        ob_release_evaluation(i < 2 ? &s->first[i] : &s->probes[i - 2]);
    free(s);
    return status;
}
