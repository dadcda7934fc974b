// A trial runs the whole function with one candidate for every loop, checks the result, and times each loop
// apart. So the trials are as many as the ways of one loop, however many loops there are.
#include "worker/tuning.h"

#include "model/containers.h"

#include <math.h>

// A short trial is repeated, since its first run also loads kernels and fills caches.
enum { MOST_RUNS = 4 };
static const double long_run_s = 0.1;

// A candidate must be this much faster to replace an earlier, simpler one.
static const double least_gain = 1.02;

typedef struct choices {
    ob_mapping_choice of[OB_FUNCTION_LOOPS];
} choices;

typedef struct tuner {
    ob_case *c;
    int loops;
    choices best;
    double best_s[OB_FUNCTION_LOOPS];
} tuner;

static const char *way_words(const ob_case *c, int loop, int way) {
    return c->tuning->description->loops[loop].ways[c->entry->for_gpu][way];
}

static const char *describe(const ob_case *c, int loop) {
    const ob_mapping_choice choice = c->tuning->chosen[loop];
    return ob_intern(ob_format("%s: %s%s", c->tuning->description->loops[loop].where,
                               way_words(c, loop, choice.way),
                               choice.dynamic ? ", in pieces taken as threads come free" : "")
                         .s);
}

const char **ob_describe_choices(const ob_case *c) {
    const char **lines = NULL;
    for (int loop = 0; c->tuning && loop < c->tuning->description->loop_count; loop++)
        arrput(lines, describe(c, loop));
    return lines;
}

static ob_status run_again(ob_case *c, ob_timing timing, double least_s[OB_FUNCTION_LOOPS]) {
    ob_tuning *tuning = c->tuning;
    OB_TRY(ob_case_wake(c));
    for (int run = 1; run < MOST_RUNS && timing.total_s < long_run_s; run++) {
        memset(tuning->spent_s, 0, sizeof tuning->spent_s);
        OB_TRY(ob_case_reset(c));
        OB_TRY(ob_case_run(c, c->problem->steps, &timing));
        for (int loop = 0; loop < tuning->description->loop_count; loop++)
            least_s[loop] = fmin(least_s[loop], tuning->spent_s[loop]);
    }
    return OB_OK;
}

static ob_status time_loops(ob_case *c, double least_s[OB_FUNCTION_LOOPS]) {
    ob_timing timing = {0};
    memset(c->tuning->spent_s, 0, sizeof c->tuning->spent_s);
    OB_TRY(ob_case_checked_run(c, c->problem->steps, &timing));
    memcpy(least_s, c->tuning->spent_s, sizeof c->tuning->spent_s);
    const ob_status status = run_again(c, timing, least_s);
    OB_TRY(c->backend->rest());
    return status;
}

// A way that adds in another order may leave the tolerance where the plain one doesn't. It is left out.
static ob_status try_choices(tuner *t, bool is_plain) {
    ob_case *c = t->c;
    double least_s[OB_FUNCTION_LOOPS];
    const ob_status status = time_loops(c, least_s);
    if (!is_plain && (status == OB_WRONG || status == OB_INEXACT)) {
        ob_note("%s/tuned leaves out a mapping that fails the check: %s", c->entry->name, ob_message());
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

static ob_status choose(tuner *t) {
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

ob_status ob_tune(ob_case *c) {
    static ob_index *keys;
    static choices *made;
    const ob_text key = ob_format("%s %d %s %s", c->entry->name, c->run.threads, c->problem->workload->name,
                                  ob_params_text(&c->problem->params, " ").s);
    if (ob_look_up(keys, key.s) < 0) {
        tuner t = {c, c->tuning->description->loop_count};
        c->tuning->timing = true;
        const ob_status status = choose(&t);
        c->tuning->timing = false;
        OB_TRY(status);
        (void)ob_place_in(&keys, key.s);
        arrput(made, t.best);
        c->verified = 0;
        c->max_error = 0;
    }
    memcpy(c->tuning->chosen, made[ob_look_up(keys, key.s)].of, sizeof c->tuning->chosen);
    for (int loop = 0; loop < OB_FUNCTION_LOOPS; loop++)
        c->tuning->chosen[loop].dynamic &= !c->tuning->resident;
    return OB_OK;
}
