#include "worker/trial.h"

#include "backends/meters/energy.h"
#include "backends/meters/meters.h"
#include "host/machine.h"
#include "model/containers.h"
#include "worker/gbench.h"
#include "worker/tuning.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// An inexact case is still timed.
static ob_status note_check(ob_trial *t, ob_status status, ob_round_report *report) {
    report->findings.max_error = t->c.max_error;
    if (status != OB_INEXACT)
        return status;
    t->inexact = true;
    (void)snprintf(t->inexact_reason, sizeof t->inexact_reason, "%s", ob_message());
    return OB_OK;
}

// A single value may be the answer itself, and keeps every digit.
static ob_figure *list_metrics(const ob_case *c) {
    ob_figure *metrics = NULL;
    for (const ob_series *series = c->metrics; series < c->metrics + OB_MAX_METRICS && series->name;
         series++) {
        ob_figure metric = {ob_intern(series->name), NULL};
        for (int i = 0; i < series->count; i++)
            arrput(metric.values, series->count == 1 ? series->values[i] : ob_six_digits(series->values[i]));
        arrput(metrics, metric);
    }
    return metrics;
}

ob_status ob_trial_begin(ob_trial *t, ob_round_report *report) {
    ob_case *c = &t->c;
    OB_TRY(ob_case_open(c));
    if (c->tuning)
        OB_TRY(ob_tune(c));
    if (c->problem->early_reference)
        OB_TRY(note_check(t, ob_case_checked_run(c, c->problem->plan.early_steps, &t->last), report));
    OB_TRY(note_check(t, ob_case_checked_run(c, c->problem->steps, &t->last), report));
    report->findings.setup.first_run_s = t->first_s = t->cycle_s = t->last.total_s;
    report->findings.metrics = list_metrics(c);
    return OB_OK;
}

static ob_status reset(void *trial) {
    return ob_case_reset(&((ob_trial *)trial)->c);
}

static ob_status timed_run(void *trial, double *seconds) {
    ob_trial *t = trial;
    OB_TRY(ob_case_run(&t->c, t->c.problem->steps, &t->last));
    for (int phase = 0; phase < OB_PHASES; phase++)
        t->phase_sum_s[phase] += t->last.phase_s[phase];
    t->iterations++;
    t->counted = t->c.run;
    *seconds = t->last.total_s;
    return OB_OK;
}

// Threads that have just woken, cold caches and idle clocks cost a short run dearly, and a long one nothing.
static ob_status warm_up(ob_trial *t, double warm_s) {
    if (t->cycle_s > 0.02)
        return OB_OK;
    const double start_s = ob_now_s();
    for (double mark_s = start_s; mark_s - start_s < warm_s;) {
        OB_TRY(ob_case_reset(&t->c));
        OB_TRY(ob_case_run(&t->c, t->c.problem->steps, &t->last));
        const double now_s = ob_now_s();
        t->cycle_s = now_s - mark_s;
        mark_s = now_s;
    }
    return OB_OK;
}

static void do_nothing(void *argument, int thread, int threads) {
    (void)argument, (void)thread, (void)threads;
}

// Shows how far apart the threads' cores are at this moment. A hypervisor moves them without notice.
static double time_fork_join(const ob_case *c) {
    enum { TRIES = 5, CALLS = 4 };
    double least_s = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        const double start_s = ob_now_s();
        for (int call = 0; call < CALLS; call++)
            c->backend->parallel(do_nothing, NULL);
        least_s = fmin(least_s, (ob_now_s() - start_s) / CALLS);
    }
    return least_s;
}

static ob_status take_samples(ob_trial *t, ob_sampling sampling) {
    const ob_timed_loop loop = {reset, timed_run, t,
                                (int64_t)fmax(1, fmin(sampling.each_s / t->cycle_s, 256))};
    const double end_s = ob_now_s() + sampling.limit_s;
    do {
        ob_round *sample = &t->samples[t->sample_count++];
        sample->iterations = loop.iterations;
        OB_TRY(ob_gbench_time(&loop, &sample->time_s, &sample->cpu_s));
    } while (t->sample_count < sampling.count && t->sample_count < OB_MAX_SAMPLES && ob_now_s() < end_s);
    return OB_OK;
}

static ob_status sample_awake(ob_trial *t, ob_sampling sampling) {
    OB_TRY(ob_case_wake(&t->c));
    OB_TRY(warm_up(t, sampling.each_s));
    ob_meters_start(t->c.entry);
    const ob_status status = take_samples(t, sampling);
    const ob_disturbance d = ob_meters_stop(t->c.entry);
    t->flags = (d.busy ? OB_BUSY : 0U) | (d.throttled ? OB_THROTTLED : 0U) | (d.shared ? OB_SHARED_GPU : 0U);
    if (status == OB_OK && t->c.backend->threaded && t->c.run.threads > 1)
        t->fork_join_s = time_fork_join(&t->c);
    return status;
}

ob_status ob_trial_sample(ob_trial *t, ob_sampling sampling) {
    const ob_status status = sample_awake(t, sampling);
    OB_TRY(t->c.backend->rest());
    return status;
}

static ob_status untimed_run(void *trial) {
    ob_trial *t = trial;
    return ob_case_run(&t->c, t->c.problem->steps, &t->last);
}

ob_status ob_trial_meter(ob_trial *t, double run_s, ob_reply *reply) {
    const ob_metered_loop loop = {reset, untimed_run, t, ob_backend_on_gpu(t->c.entry), run_s, ""};
    ob_status status = ob_case_wake(&t->c);
    if (status == OB_OK)
        status = ob_meter_power(&loop, &reply->cpu_watts, &reply->gpu_watts);
    OB_TRY(t->c.backend->rest());
    return status;
}

static int by_time(const void *a, const void *b) {
    const double x = ((const ob_round *)a)->time_s, y = ((const ob_round *)b)->time_s;
    return (x > y) - (x < y);
}

// Of two middle samples it takes the faster, and its spread from the nearer neighbour, since an interruption
// only ever slows a sample. The clock can't tell a time below a nanosecond from none.
static void report_samples(ob_trial *t, ob_round_report *report) {
    const int count = t->sample_count;
    qsort(t->samples, (size_t)count, sizeof *t->samples, by_time);
    for (int i = 0; i < count; i++)
        t->samples[i].time_s = ob_six_digits(fmax(t->samples[i].time_s, 1e-9));
    const ob_round *median = &t->samples[(count - 1) / 2];
    report->round = (ob_round){median->time_s, median->cpu_s, median->iterations,
                               ob_six_digits(t->fork_join_s), t->flags};
    report->samples = count;
    if (count > 2)
        report->spread =
            log(fmin(median->time_s / t->samples[0].time_s, t->samples[count - 1].time_s / median->time_s)) /
            2;
}

// A pass that doesn't work in place writes to outputs and spares.
static ob_access find_access(const ob_problem *p) {
    const size_t written = ob_problem_bytes(p, 1 << OB_OUTPUT | 1 << OB_SPARE);
    return p->plan.in_place                                 ? OB_UPDATING
           : written < ob_problem_bytes(p, OB_ANY_ROLE) / 4 ? OB_READING
                                                            : OB_COPYING;
}

static ob_counts count_run(const ob_trial *t) {
    const ob_run *run = &t->counted;
    const ob_problem *p = t->c.problem;
    const double steps = (double)p->steps;
    ob_counts n = {.passes = run->passes,
                   .launches = run->launches,
                   .barriers = run->barriers,
                   .waits = t->last.waits,
                   .items = steps * p->plan.step_items + run->items,
                   .flops = steps * p->plan.step_flops + run->flops,
                   .bytes_moved = (double)run->passes * p->plan.pass_bytes + run->bytes,
                   .bytes_in = (double)t->last.bytes_in + run->bytes_in,
                   .bytes_out = (double)t->last.bytes_out + run->bytes_out,
                   .bytes_held = (int64_t)t->c.device_bytes,
                   .access = find_access(p),
                   .float64 = p->plan.float64};
    // A variant that counts its own bytes goes over them at least once a step. A pass in place moves each
    // byte twice.
    const double passes = (double)run->passes + (run->bytes > 0 ? steps : 0);
    const double pass_bytes = n.bytes_moved / fmax(passes, 1) / (p->plan.in_place ? 2 : 1);
    n.bytes_touched =
        floor(fmin((double)ob_problem_bytes(p, OB_ANY_ROLE), pass_bytes > 0 ? pass_bytes : INFINITY));
    for (int i = 0; i < p->buffers && n.bytes_in + n.bytes_out > 0; i++)
        n.largest_copy_bytes = fmax(n.largest_copy_bytes, (double)p->plan.buffers[i].bytes);
    if (!t->c.offload && run->scenario == OB_ROUND_TRIP)
        n.bytes_to_copy = ob_problem_link_bytes(p, OB_ROUND_TRIP);
    return n;
}

static void report_timing(ob_trial *t, ob_round_report *report) {
    const ob_case *c = &t->c;
    const double *sums_s = t->phase_sum_s, runs = (double)t->iterations;
    ob_findings *f = &report->findings;
    report_samples(t, report);
    f->phases = (ob_phase_times){sums_s[OB_COPY_IN] / runs, sums_s[OB_CONVERT] / runs,
                                 sums_s[OB_COMPUTE] / runs, sums_s[OB_COPY_OUT] / runs};
    f->setup = (ob_setup_times){c->allocate_s, c->pin_s, fmax(c->prepare_s, 0), t->first_s};
    f->counts = count_run(t);
    f->metrics = list_metrics(c);
    ob_report_choices(c, f);
    f->item = c->problem->plan.item;
}

ob_status ob_trial_finish(ob_trial *t, ob_round_report *report) {
    ob_case *c = &t->c;
    if (t->iterations == 0) {
        OB_TRY(note_check(t, ob_case_checked_run(c, c->problem->steps, &t->last), report));
    } else {
        ob_status status = ob_case_wake(c);
        if (status == OB_OK)
            status = ob_case_collect(c);
        OB_TRY(c->backend->rest());
        OB_TRY(note_check(t, status == OB_OK ? ob_case_verify(c, c->problem->steps) : status, report));
        report_timing(t, report);
    }
    report->findings.reproducible = c->same_bits;
    return t->inexact ? ob_fail(OB_INEXACT, "%s", t->inexact_reason) : OB_OK;
}
