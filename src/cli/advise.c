// offbench advise
#include "cli/cli.h"

#include "core/json.h"
#include "core/params.h"
#include "results/advice.h"

#include <stdio.h>

// What isn't set comes from the run's first point, so that its choices carry over.
static ob_status choose_params(const ob_options *options, const ob_results *results,
                               const ob_workload *workload, json_t **params) {
    const char *name = NULL;
    json_t *each = NULL;
    json_object_foreach(results->cases, name, each) {
        if (!*params && ob_is(each, "workload", workload->name))
            *params = ob_record_point(each);
    }
    if (!*params)
        return ob_fail(OB_BAD_INPUT, "this run has no case of %s", workload->name);
    json_auto_t *known = json_pack("[s]", "steps");
    for (const ob_param *param = workload->params; param->name; param++)
        json_array_append_new(known, json_string(param->name));
    json_object_foreach(json_object_get(options->selection, "set"), name, each) {
        const ob_param *param = ob_param_named(workload, name);
        json_t *value = NULL;
        if (!param || param == &ob_threads_param || param == &ob_copy_param)
            return ob_unknown("parameter", name, known);
        OB_TRY(ob_param_parse(param, json_string_value(each), &value));
        json_object_set_new(*params, name, value);
    }
    return OB_OK;
}

static const json_t *find_verdict(const ob_results *results, const ob_question *q) {
    for (size_t i = 0; q->link_gbs == 0 && i < json_array_size(results->verdicts); i++) {
        const json_t *v = json_array_get(results->verdicts, i);
        const bool any_memory = ob_is(v, "scenario", "resident") || ob_is(v, "winner", "no-gpu");
        if (ob_is(v, "workload", q->workload->name) && ob_is(v, "scenario", q->scenario) &&
            (any_memory || ob_is(v, "host_memory", q->host_memory)) &&
            json_equal(json_object_get(v, "params"), q->params))
            return v;
    }
    return NULL;
}

static void print_side(const char *side, const ob_advice *advice) {
    const ob_estimate time = advice->prediction.time;
    printf("  %s: %s, about %s (%s to %s), bound by %s\n", side, advice->variant.s,
           ob_seconds_text(time.value).s, ob_seconds_text(time.low).s, ob_seconds_text(time.high).s,
           advice->prediction.bound_by);
}

static ob_status answer(const ob_results *results, const ob_question *q) {
    const json_t *verdict = find_verdict(results, q);
    ob_advice cpu, gpu;
    OB_TRY(ob_advise(results, q, "cpu", &cpu));
    OB_TRY(ob_advise(results, q, "gpu", &gpu));
    if (!*cpu.variant.s)
        return ob_fail(OB_BAD_INPUT, "this run has no correct CPU case of %s in %s", q->workload->name,
                       q->scenario);
    printf("%s %s, %s, %s\n", q->workload->name, ob_params_text(q->params, " ").s, q->scenario,
           q->host_memory);
    if (verdict) {
        printf("Measured: %s\n", ob_text_at(verdict, "reason"));
        return OB_OK;
    }
    if (*gpu.variant.s) {
        const ob_estimate speedup = ob_estimate_ratio(cpu.prediction.time, gpu.prediction.time);
        const char *winner = ob_winner(speedup);
        printf("Predicted: %s, with the GPU at %s× the CPU's speed (%s to %s).\n",
               *winner == 't'   ? "too close to call"
               : *winner == 'g' ? "the GPU wins"
                                : "the CPU wins",
               ob_figure_text(speedup.value).s, ob_figure_text(speedup.low).s,
               ob_figure_text(speedup.high).s);
        print_side("GPU", &gpu);
    } else {
        printf("Predicted, for the CPU alone: this run measured no GPU here.\n");
    }
    print_side("CPU", &cpu);
    if (cpu.prediction.outside || gpu.prediction.outside)
        printf("This lies outside the range that was measured, so it is only a guide.\n");
    return OB_OK;
}

static const char *first_or(const json_t *list, const char *usual) {
    return list ? json_string_value(json_array_get(list, 0)) : usual;
}

ob_status ob_advise_command(ob_options *options) {
    const json_t *words = json_object_get(options->selection, "workloads");
    if (json_array_size(words) != 2)
        return ob_fail(OB_BAD_INPUT, "`advise` takes a result file and a workload");
    ob_question q = {.scenario = first_or(json_object_get(options->selection, "scenarios"), "round-trip"),
                     .host_memory = first_or(json_object_get(options->selection, "host_memory"), "pageable"),
                     .link_gbs = options->link_gbs};
    OB_TRY(ob_workload_named(json_string_value(json_array_get(words, 1)), &q.workload));
    ob_results results;
    json_auto_t *params = NULL;
    ob_status status = ob_results_read(first_or(words, ""), &results);
    if (status == OB_OK)
        status = choose_params(options, &results, q.workload, &params);
    q.params = params;
    if (status == OB_OK)
        status = answer(&results, &q);
    ob_results_free(&results);
    return status;
}
