// A trial runs the whole function with one candidate for every loop, checks the result, and times each loop
// apart. So the trials are as many as the ways of one loop, however many loops there are. A loop that is
// launched many times is screened first, since its worst way may take a hundred times as long as its best.
#include "worker/tuning.h"

#include "backends/meters/meters.h"
#include "model/containers.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

// A trial is repeated unless it is long, since its first run also loads kernels and fills caches. A short one
// is noisy too, and gets the most runs.
enum { MOST_RUNS = 4 };
static const double long_run_s = 0.1, short_run_s = 0.01;

// A candidate must be this much faster to replace an earlier, simpler one.
static const double least_gain = 1.02;

// A way that takes so many times as long as another gets no trial, if that saves time worth having.
static const double hopeless = 3, worth_saving_s = 0.01;

typedef struct tuner {
    ob_case *c;
    int loops;
    ob_choices best;
    double best_s[OB_FUNCTION_LOOPS], way_s[OB_FUNCTION_LOOPS][OB_MOST_WAYS];
    double untimed_s; // the least that a run spent outside the loops that were timed apart
    bool doubtful;    // the machine was disturbed, or a way failed the check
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

static int fastest_screened(const ob_tuning *tuning, int loop) {
    const double *launch_s = tuning->launch_s[loop];
    int fastest = 0;
    for (int way = 1; way < tuning->way_count[loop]; way++)
        fastest = launch_s[way] > 0 && launch_s[way] < launch_s[fastest] ? way : fastest;
    return fastest;
}

int ob_next_way(const ob_tuning *tuning, int loop) {
    const int64_t turn = tuning->launches[loop] / 2;
    return !tuning->screening               ? tuning->chosen[loop].way
           : turn < tuning->way_count[loop] ? (int)turn
                                            : fastest_screened(tuning, loop);
}

// A way that couldn't run at this size is never chosen.
void ob_note_launch(ob_tuning *tuning, int loop, int way, double time_s) {
    const int asked = ob_next_way(tuning, loop);
    double *least_s = &tuning->launch_s[loop][asked];
    time_s = way == asked ? time_s : INFINITY;
    tuning->spent_s[loop] += time_s;
    if (tuning->screening && tuning->launches[loop]++ < 2 * (int64_t)tuning->way_count[loop])
        *least_s = *least_s > 0 ? fmin(*least_s, time_s) : time_s;
}

static void take_times(tuner *t, const ob_timing *timing, double least_s[OB_FUNCTION_LOOPS]) {
    double *spent_s = t->c->tuning->spent_s, rest_s = timing->phase_s[OB_COMPUTE];
    for (int loop = 0; loop < t->loops; loop++) {
        least_s[loop] = fmin(least_s[loop], spent_s[loop]);
        rest_s -= spent_s[loop];
        spent_s[loop] = 0;
    }
    t->untimed_s = isfinite(rest_s) ? fmin(t->untimed_s, fmax(rest_s, 0)) : t->untimed_s;
}

static ob_status run_again(tuner *t, ob_timing timing, double least_s[OB_FUNCTION_LOOPS]) {
    ob_case *c = t->c;
    OB_TRY(ob_case_wake(c));
    ob_meters_start(c->entry);
    for (int run = 1; run < MOST_RUNS && timing.total_s < (run == 1 ? long_run_s : short_run_s); run++) {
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
static bool is_left_out(tuner *t, ob_status status) {
    if (status != OB_WRONG && status != OB_INEXACT)
        return false;
    ob_note("%s/%s leaves out a mapping that fails the check: %s", t->c->entry->name, t->c->variant->strategy,
            ob_message());
    t->doubtful = true;
    return true;
}

static void keep_faster(tuner *t, const double least_s[OB_FUNCTION_LOOPS]) {
    for (int loop = 0; loop < t->loops; loop++) {
        const ob_mapping_choice *tried = &t->c->tuning->chosen[loop];
        t->way_s[loop][tried->way] = least_s[loop];
        if (least_gain * least_s[loop] < t->best_s[loop]) {
            t->best.of[loop] = *tried;
            t->best_s[loop] = least_s[loop];
        }
    }
}

static ob_status try_choices(tuner *t, bool is_plain) {
    double least_s[OB_FUNCTION_LOOPS];
    const ob_status status = time_loops(t, least_s);
    if (!is_plain && is_left_out(t, status))
        return OB_OK;
    OB_TRY(status);
    keep_faster(t, least_s);
    return OB_OK;
}

// Sets a bit for each way that is still to be tried. Where no loop got beyond its plain way, this was that
// way's trial. A run that fails the check rules out nothing, since the trials will find the way to blame.
static ob_status screen(tuner *t, unsigned left[OB_FUNCTION_LOOPS]) {
    ob_case *c = t->c;
    ob_tuning *tuning = c->tuning;
    ob_timing timing = {0};
    double least_s[OB_FUNCTION_LOOPS];
    for (int loop = 0; loop < t->loops; loop++) {
        while (tuning->way_count[loop] < OB_MOST_WAYS && way_words(c, loop, tuning->way_count[loop]))
            tuning->way_count[loop]++;
        left[loop] = (1U << tuning->way_count[loop]) - 1;
        t->best_s[loop] = least_s[loop] = INFINITY;
    }
    tuning->screening = true;
    const ob_status status = ob_case_checked_run(c, c->problem->steps, &timing);
    tuning->screening = false;
    if (status != OB_OK)
        return status == OB_WRONG || status == OB_INEXACT ? OB_OK : status;
    bool was_plain = true;
    for (int loop = 0; loop < t->loops; loop++) {
        const double *launch_s = tuning->launch_s[loop];
        t->best.of[loop].way = fastest_screened(tuning, loop);
        was_plain &= launch_s[1] == 0;
        for (int way = 0;
             tuning->launches[loop] >= 2 * (int64_t)tuning->way_count[loop] && way < tuning->way_count[loop];
             way++)
            if (launch_s[way] > hopeless * launch_s[t->best.of[loop].way] &&
                launch_s[way] * (double)tuning->launches[loop] > worth_saving_s)
                left[loop] &= ~(1U << way);
    }
    if (!was_plain || timing.total_s < long_run_s)
        return OB_OK;
    take_times(t, &timing, least_s);
    keep_faster(t, least_s);
    for (int loop = 0; loop < t->loops; loop++)
        left[loop] &= ~1U;
    return OB_OK;
}

static ob_status try_all(tuner *t) {
    ob_case *c = t->c;
    unsigned left[OB_FUNCTION_LOOPS] = {0};
    OB_TRY(screen(t, left));
    for (;;) {
        bool any = false, is_plain = true;
        for (int loop = 0; loop < t->loops; loop++) {
            any |= left[loop] != 0;
            c->tuning->chosen[loop] =
                left[loop] ? (ob_mapping_choice){__builtin_ctz(left[loop])} : t->best.of[loop];
            is_plain &= c->tuning->chosen[loop].way == 0;
            left[loop] &= left[loop] - 1;
        }
        if (!any)
            break;
        OB_TRY(try_choices(t, is_plain));
    }
    for (int loop = 0; loop < t->loops; loop++)
        if (!isfinite(t->best_s[loop])) { // all that passed the screening have failed the check
            memset(c->tuning->chosen, 0, sizeof c->tuning->chosen);
            OB_TRY(try_choices(t, true));
        }
    if (c->entry->for_gpu || c->run.threads == 1)
        return OB_OK;
    for (int loop = 0; loop < t->loops; loop++)
        c->tuning->chosen[loop] = (ob_mapping_choice){t->best.of[loop].way, true};
    return try_choices(t, false);
}

static ob_status choose_by_loop(tuner *t) {
    t->c->tuning->timing = true;
    const ob_status status = try_all(t);
    t->c->tuning->timing = false;
    OB_TRY(status);
    t->best.time_s = t->untimed_s;
    for (int loop = 0; loop < t->loops; loop++)
        t->best.time_s += t->best_s[loop];
    for (int loop = 0; loop < t->loops; loop++) {
        t->best.of[loop].share = t->best.time_s > 0 ? t->best_s[loop] / t->best.time_s : 0;
        for (int way = 0; way < OB_MOST_WAYS; way++)
            t->best.of[loop].rivals |=
                (unsigned)(t->way_s[loop][way] > 0 && t->way_s[loop][way] < hopeless * t->best_s[loop])
                << way;
    }
    return OB_OK;
}

// The least time of a whole run with these choices; infinite if they fail the check, unless they must pass.
static ob_status time_whole(tuner *t, const ob_choices *choices, bool must_pass, double *whole_s) {
    double least_s[OB_FUNCTION_LOOPS];
    memcpy(t->c->tuning->chosen, choices->of, sizeof choices->of);
    t->untimed_s = INFINITY;
    const ob_status status = time_loops(t, least_s);
    *whole_s = status == OB_OK ? t->untimed_s : INFINITY;
    return !must_pass && is_left_out(t, status) ? OB_OK : status;
}

// A loop that is launched by itself says little of its time in a resident kernel, which has other teams and
// no launch to hide a short loop's cost. So this starts from those choices, changes one loop's way at a time,
// and times the kernel whole.
static ob_status choose_for_kernel(tuner *t) {
    ob_choices *best = &t->best;
    OB_TRY(time_whole(t, best, true, &best->time_s));
    for (int loop = 0; loop < t->loops; loop++)
        for (int way = 0, first = best->of[loop].way; way < OB_MOST_WAYS; way++) {
            ob_choices other = *best;
            other.of[loop].way = way;
            if (way == first || best->of[loop].share < least_gain - 1 || !(best->of[loop].rivals >> way & 1))
                continue;
            OB_TRY(time_whole(t, &other, false, &other.time_s));
            *best = least_gain * other.time_s < best->time_s ? other : *best;
        }
    return OB_OK;
}

// Those that were made before for the same point, backend and threads; or else new ones, from `*choices` on.
// The CPU's backends run the same code, and so share theirs.
static ob_status find_choices(ob_case *c, const char *kind, ob_status (*choose)(tuner *),
                              ob_choices *choices) {
    static ob_index *keys;
    static ob_choices *made;
    const ob_function *f = c->tuning->function;
    ob_params alike = c->problem->params; // from the second step on, the data is where the last one left it
    (void)ob_params_set(&alike, "steps", ob_count_value(c->problem->steps > 1 ? 2 : 1));
    const ob_text point = ob_params_text(&c->problem->params, " ");
    const ob_gpu *gpu = ob_backend_gpu(c->entry);
    const int threads = c->entry->for_gpu ? 0 : c->run.threads;
    const ob_text key = ob_format("%s %s%s %s %d %s", f->workload.name,
                                  c->entry->for_gpu ? c->entry->name : "cpu", kind, gpu ? gpu->name : "",
                                  threads, ob_params_text(&alike, " ").s),
                  lasting = ob_format("%s %" PRIx64 " %s", c->tuning->build, ob_function_digest(f), key.s);
    const ptrdiff_t known = made ? ob_look_up(keys, key.s) : -1;
    if (known >= 0) {
        *choices = made[known];
        return OB_OK;
    }
    tuner t = {c, f->description->loop_count, *choices, .untimed_s = INFINITY};
    // The values of an input file may decide what is fastest.
    const char *kept = ((const ob_function_problem *)c->run.problem)->from_input ? NULL : lasting.s;
    if (!ob_recall_choices(f, kept, choices)) {
        (void)snprintf(t.best.occasion, sizeof t.best.occasion, "%s%.10s%.20s at %.200s", c->entry->name,
                       kind, threads ? ob_format(" on %d threads", threads).s : "", point.s);
        OB_TRY(choose(&t));
        if (!t.doubtful)
            ob_keep_choices(f, kept, &t.best);
        *choices = t.best;
        c->verified = 0;
        c->max_error = 0;
    }
    (void)ob_place_in(&keys, key.s);
    arrput(made, *choices);
    return OB_OK;
}

ob_status ob_tune(ob_case *c) {
    ob_choices choices = {.for_gpu = c->entry->for_gpu};
    OB_TRY(find_choices(c, "", choose_by_loop, &choices));
    // The host offload device's barriers are slow, so `check`, which keeps no choices, spares it these
    // trials.
    if (c->tuning->resident && c->entry->for_gpu &&
        (ob_backend_on_gpu(c->entry) || c->tuning->function->keeps_choices))
        OB_TRY(find_choices(c, "/resident", choose_for_kernel, &choices));
    memcpy(c->tuning->chosen, choices.of, sizeof c->tuning->chosen);
    for (int loop = 0; loop < OB_FUNCTION_LOOPS; loop++)
        c->tuning->chosen[loop].dynamic &= !c->tuning->resident;
    return OB_OK;
}
