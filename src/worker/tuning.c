// A trial runs the whole function with one candidate for every loop, checks the result, and times each loop
// apart. So the trials are as many as the ways of one loop, however many loops there are.
#include "worker/tuning.h"

#include "backends/meters/meters.h"
#include "model/containers.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

// A short trial is repeated, since its first run also loads kernels and fills caches.
enum { MOST_RUNS = 4 };
static const double long_run_s = 0.1;

// A candidate must be this much faster to replace an earlier, simpler one.
static const double least_gain = 1.02;

typedef struct tuner {
    ob_case *c;
    int loops;
    ob_choices best;
    double best_s[OB_FUNCTION_LOOPS];
    double serial_s; // the least that a run spent outside the loops
    bool doubtful;   // the machine was disturbed, or a way failed the check
} tuner;

static const char *way_words(const ob_case *c, int loop, int way) {
    return c->tuning->function->description->loops[loop].ways[c->entry->for_gpu][way];
}

void ob_report_choices(const ob_case *c, ob_findings *findings) {
    const ob_description *d = c->tuning ? c->tuning->function->description : NULL;
    for (int loop = 0; d && loop < d->loop_count; loop++) {
        arrput(findings->choices, ob_choice_text(d, loop, c->entry->for_gpu, c->tuning->chosen[loop]));
        arrput(findings->loop_shares, ob_six_digits(c->tuning->chosen[loop].share));
    }
}

static void take_times(tuner *t, const ob_timing *timing, double least_s[OB_FUNCTION_LOOPS]) {
    double *spent_s = t->c->tuning->spent_s, rest_s = timing->phase_s[OB_COMPUTE];
    for (int loop = 0; loop < t->loops; loop++) {
        least_s[loop] = fmin(least_s[loop], spent_s[loop]);
        rest_s -= spent_s[loop];
        spent_s[loop] = 0;
    }
    t->serial_s = isfinite(rest_s) ? fmin(t->serial_s, fmax(rest_s, 0)) : t->serial_s;
}

static ob_status run_again(tuner *t, ob_timing timing, double least_s[OB_FUNCTION_LOOPS]) {
    ob_case *c = t->c;
    OB_TRY(ob_case_wake(c));
    ob_meters_start(c->entry);
    for (int run = 1; run < MOST_RUNS && timing.total_s < long_run_s; run++) {
        OB_TRY(ob_case_reset(c));
        OB_TRY(ob_case_run(c, c->problem->steps, &timing));
        take_times(t, &timing, least_s);
    }
    const ob_disturbance d = ob_meters_stop(c->entry);
    t->doubtful |= d.busy || d.throttled || d.shared;
    return OB_OK;
}

static ob_status time_loops(tuner *t, double least_s[OB_FUNCTION_LOOPS]) {
    ob_case *c = t->c;
    ob_timing timing = {0};
    for (int loop = 0; loop < t->loops; loop++)
        least_s[loop] = INFINITY, c->tuning->spent_s[loop] = 0;
    OB_TRY(ob_case_checked_run(c, c->problem->steps, &timing));
    take_times(t, &timing, least_s);
    const ob_status status = run_again(t, timing, least_s);
    OB_TRY(c->backend->rest());
    return status;
}

// A way that adds in another order may leave the tolerance where the plain one doesn't. It is left out.
static ob_status try_choices(tuner *t, bool is_plain) {
    ob_case *c = t->c;
    double least_s[OB_FUNCTION_LOOPS];
    const ob_status status = time_loops(t, least_s);
    if (!is_plain && (status == OB_WRONG || status == OB_INEXACT)) {
        ob_note("%s/tuned leaves out a mapping that fails the check: %s", c->entry->name, ob_message());
        t->doubtful = true;
        return OB_OK;
    }
    OB_TRY(status);
    for (int loop = 0; loop < t->loops; loop++)
        if (is_plain || least_gain * least_s[loop] < t->best_s[loop]) {
            t->best.of[loop] = c->tuning->chosen[loop];
            t->best_s[loop] = least_s[loop];
        }
    return OB_OK;
}

static ob_status try_all(tuner *t) {
    ob_case *c = t->c;
    for (int way = 0; way < OB_MOST_WAYS; way++) {
        bool any = false;
        for (int loop = 0; loop < t->loops; loop++) {
            any |= way_words(c, loop, way) != NULL;
            c->tuning->chosen[loop] = way_words(c, loop, way) ? (ob_mapping_choice){way} : t->best.of[loop];
        }
        if (any)
            OB_TRY(try_choices(t, way == 0));
    }
    if (c->entry->for_gpu || c->run.threads == 1)
        return OB_OK;
    for (int loop = 0; loop < t->loops; loop++)
        c->tuning->chosen[loop] = (ob_mapping_choice){t->best.of[loop].way, true};
    return try_choices(t, false);
}

static ob_status choose(ob_case *c, const char *key, ob_choices *choices) {
    tuner t = {c, c->tuning->function->description->loop_count, *choices, .serial_s = INFINITY};
    c->tuning->timing = true;
    const ob_status status = try_all(&t);
    c->tuning->timing = false;
    OB_TRY(status);
    t.best.time_s = t.serial_s;
    for (int loop = 0; loop < t.loops; loop++)
        t.best.time_s += t.best_s[loop];
    for (int loop = 0; loop < t.loops; loop++)
        t.best.of[loop].share = t.best.time_s > 0 ? t.best_s[loop] / t.best.time_s : 0;
    if (!t.doubtful)
        ob_keep_choices(c->tuning->function, key, &t.best);
    *choices = t.best;
    c->verified = 0;
    c->max_error = 0;
    return OB_OK;
}

ob_status ob_tune(ob_case *c) {
    static ob_index *keys;
    static ob_choices *made;
    const ob_function *f = c->tuning->function;
    const ob_text point = ob_params_text(&c->problem->params, " ");
    const ob_gpu *gpu = ob_backend_gpu(c->entry);
    const int threads = c->entry->for_gpu ? 0 : c->run.threads;
    const ob_text key = ob_format("%s %s %s %d %s", f->workload.name, c->entry->name, gpu ? gpu->name : "",
                                  threads, point.s),
                  lasting = ob_format("%s %" PRIx64 " %s", c->tuning->build, ob_function_digest(f), key.s);
    const ptrdiff_t known = made ? ob_look_up(keys, key.s) : -1;
    ob_choices choices;
    if (known >= 0) {
        choices = made[known];
    } else {
        // The values of an input file may decide what is fastest.
        const char *kept = ((const ob_function_problem *)c->run.problem)->from_input ? NULL : lasting.s;
        if (!ob_recall_choices(f, kept, &choices)) {
            choices = (ob_choices){.for_gpu = c->entry->for_gpu};
            (void)snprintf(choices.occasion, sizeof choices.occasion, "%s%.20s at %.200s", c->entry->name,
                           threads ? ob_format(" on %d threads", threads).s : "", point.s);
            OB_TRY(choose(c, kept, &choices));
        }
        (void)ob_place_in(&keys, key.s);
        arrput(made, choices);
    }
    memcpy(c->tuning->chosen, choices.of, sizeof c->tuning->chosen);
    for (int loop = 0; loop < OB_FUNCTION_LOOPS; loop++)
        c->tuning->chosen[loop].dynamic &= !c->tuning->resident;
    return OB_OK;
}
