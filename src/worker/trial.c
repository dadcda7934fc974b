#include "worker/trial.h"

#include "backends/nvidia.h"
#include "core/json.h"
#include "host/machine.h"
#include "worker/gbench.h"

#include <math.h>
#include <stdio.h>

// An inexact case is still timed.
static ob_status note_check(ob_trial *t, ob_status status, json_t *reply) {
    json_object_set_new(reply, "max_error", ob_json_figure(t->c.max_error));
    if (status != OB_INEXACT)
        return status;
    t->inexact = true;
    (void)snprintf(t->inexact_reason, sizeof t->inexact_reason, "%s", ob_message());
    return OB_OK;
}

// A series of one is just its value.
static json_t *list_metrics(const ob_case *c) {
    json_t *metrics = json_object();
    for (const ob_series *series = c->metrics; series < c->metrics + OB_MAX_METRICS && series->name;
         series++) {
        json_auto_t *values = json_array();
        for (int i = 0; i < series->count; i++)
            json_array_append_new(values, ob_json_figure(series->values[i]));
        json_object_set(metrics, series->name, series->count == 1 ? json_array_get(values, 0) : values);
    }
    return metrics;
}

ob_status ob_trial_begin(ob_trial *t, json_t *reply) {
    ob_case *c = &t->c;
    OB_TRY(ob_case_open(c));
    if (c->problem->early_reference)
        OB_TRY(note_check(t, ob_case_checked_run(c, c->problem->plan.early_steps, &t->last), reply));
    OB_TRY(note_check(t, ob_case_checked_run(c, c->problem->steps, &t->last), reply));
    t->first_s = t->cycle_s = t->last.total_s;
    json_object_set_new(reply, "first_s", ob_json_figure(t->first_s));
    json_object_set_new(reply, "metrics", list_metrics(c));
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
    if (t->cycle_s > 0.05)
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

static ob_status take_samples(ob_trial *t, int count, double sample_s, json_t *samples) {
    OB_TRY(ob_case_wake(&t->c));
    OB_TRY(warm_up(t, sample_s / 2));
    const ob_timed_loop loop = {reset, timed_run, t, (int64_t)fmax(1, fmin(sample_s / t->cycle_s, 256))};
    for (int i = 0; i < count; i++) {
        double real_s = 0, cpu_s = 0;
        OB_TRY(ob_gbench_time(&loop, &real_s, &cpu_s));
        json_array_append_new(samples, json_pack("{sI sf sf}", "iterations", (json_int_t)loop.iterations,
                                                 "real_s", real_s, "cpu_s", cpu_s));
    }
    if (t->c.backend->threaded && t->c.run.threads > 1)
        t->fork_join_sum_s += time_fork_join(&t->c);
    return OB_OK;
}

ob_status ob_trial_sample(ob_trial *t, int count, double sample_s, json_t *reply) {
    json_t *samples = json_array();
    json_object_set_new(reply, "samples", samples);
    const double start_s = ob_now_s(), others_s = ob_machine_others_s();
    const ob_status status = take_samples(t, count, sample_s, samples);
    t->samples++;
    t->throttled_samples += ob_backend_on_gpu(t->c.entry) && ob_nvidia_throttled();
    t->others_s += ob_machine_others_s() - others_s;
    t->sampled_s += ob_now_s() - start_s;
    OB_TRY(t->c.backend->rest());
    return status;
}

static void report_timing(const ob_trial *t, json_t *reply) {
    static const char *const names[OB_PHASES] = {"copy_in", "convert", "compute", "copy_out"};
    const ob_case *c = &t->c;
    json_t *phases = json_object();
    for (int phase = 0; phase < OB_PHASES; phase++)
        json_object_set_new(phases, names[phase],
                            ob_json_figure(t->phase_sum_s[phase] / (double)t->iterations));
    json_object_set_new(reply, "phases_s", phases);
    json_object_set_new(reply, "setup_s",
                        json_pack("{sf sf sf sf}", "allocate", c->allocate_s, "pin", c->pin_s, "prepare",
                                  c->prepare_s, "first_run", t->first_s));
    const ob_run *run = &t->counted;
    const ob_plan *plan = &c->problem->plan;
    const double steps = (double)c->problem->steps;
    json_object_set_new(
        reply, "counts",
        json_pack("{sI sI sI sf sf sf sf sf sI}", "passes", (json_int_t)run->passes, "launches",
                  (json_int_t)run->launches, "waits", (json_int_t)t->last.waits, "items",
                  steps * plan->step_items + run->items, "flops", steps * plan->step_flops, "bytes_moved",
                  (double)run->passes * plan->pass_bytes + run->bytes, "bytes_in",
                  (double)t->last.bytes_in + run->bytes_in, "bytes_out",
                  (double)t->last.bytes_out + run->bytes_out, "bytes_held", (json_int_t)c->device_bytes));
    json_object_set_new(reply, "metrics", list_metrics(c));
    json_object_set_new(reply, "item", json_string(plan->item));
    json_object_set_new(reply, "working_bytes", json_real((double)ob_problem_bytes(c->problem, OB_ANY_ROLE)));
    if (t->fork_join_sum_s > 0)
        json_object_set_new(reply, "fork_join_s", ob_json_figure(t->fork_join_sum_s / t->samples));
    // The system counts CPU time in ticks of 10 ms, so each reading may be off by one on each CPU.
    const double noise_s = 0.01 * sqrt((double)t->samples * ob_machine_cpus()) * 2;
    const double tolerated_s = fmax(0.25, 0.05 * ob_machine_cpus()) * t->sampled_s;
    json_object_set_new(reply, "busy", json_boolean(t->others_s > noise_s + tolerated_s));
    json_object_set_new(reply, "throttled", json_boolean(2 * t->throttled_samples > t->samples));
}

ob_status ob_trial_finish(ob_trial *t, json_t *reply) {
    ob_case *c = &t->c;
    if (t->iterations == 0) {
        OB_TRY(note_check(t, ob_case_checked_run(c, c->problem->steps, &t->last), reply));
    } else {
        ob_status status = ob_case_wake(c);
        if (status == OB_OK)
            status = ob_case_collect(c);
        OB_TRY(c->backend->rest());
        OB_TRY(note_check(t, status == OB_OK ? ob_case_verify(c, c->problem->steps) : status, reply));
        report_timing(t, reply);
    }
    json_object_set_new(reply, "reproducible", json_boolean(c->same_bits));
    return t->inexact ? ob_fail(OB_INEXACT, "%s", t->inexact_reason) : OB_OK;
}
