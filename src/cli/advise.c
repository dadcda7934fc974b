// offbench advise
#include "cli/cli.h"

#include "analysis/verdict.h"
#include "core/json.h"
#include "core/params.h"
#include "results/advice.h"
#include "results/terminal.h"

#include <stdio.h>

// What isn't set comes from the search's first point, round which most was measured, or else from the run's.
static ob_status choose_params(const ob_options *options, const ob_results *results,
                               const ob_workload *workload, json_t **params) {
    const char *name = NULL;
    json_t *each = NULL;
    const json_t *first = NULL;
    json_object_foreach(results->cases, name, each) {
        if (ob_is(each, "workload", workload->name) &&
            (!first || (json_object_get(each, "searched") && !json_object_get(first, "searched"))))
            first = each;
    }
    if (!first)
        return ob_fail(OB_BAD_INPUT, "this run has no case of %s", workload->name);
    *params = ob_record_point(first);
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

// A measured case in the form of a forecast.
static json_t *as_side(const json_t *record) {
    if (!record)
        return json_null();
    return json_pack("{sO? sO? sO? sO?}", "variant", json_object_get(record, "variant"), "time_s",
                     json_object_get(record, "median_s"), "range_s", json_object_get(record, "ci95_s"),
                     "bound_by", json_object_get(record, "bound_by"));
}

static void quote(const ob_results *results, const json_t *verdict, json_t *advice) {
    json_object_update_new(advice, json_pack("{sb sb sO? sO? sO? so so sO?}", "measured", true, "outside",
                                             false, "winner", json_object_get(verdict, "winner"), "speedup",
                                             json_object_get(verdict, "speedup"), "speedup_range",
                                             json_object_get(verdict, "speedup_ci95"), "cpu",
                                             as_side(ob_finalist(results, verdict, "cpu_case")), "gpu",
                                             as_side(ob_finalist(results, verdict, "gpu_case")), "reason",
                                             json_object_get(verdict, "reason")));
}

static ob_status predict(const ob_results *results, const ob_question *q, json_t *advice) {
    json_auto_t *loads = json_object();
    json_auto_t *forecasts = json_object();
    OB_TRY(ob_forecast(results, q, loads, forecasts));
    json_t *cpu = ob_best_forecast(forecasts, "cpu"), *gpu = ob_best_forecast(forecasts, "gpu");
    if (!cpu)
        return ob_fail(OB_BAD_INPUT, "this run has no correct CPU case of %s in %s", q->workload->name,
                       q->scenario);
    const ob_estimate speedup = ob_estimate_ratio(ob_forecast_time(cpu), ob_forecast_time(gpu));
    const ob_estimate best_guess = {speedup.value, speedup.value, speedup.value};
    json_object_update_new(advice, json_pack("{sb sb ss so s[oo] sO sO?}", "measured", false, "outside",
                                             ob_true_at(cpu, "outside") || ob_true_at(gpu, "outside"),
                                             "winner", gpu ? ob_winner(best_guess) : "no-gpu", "speedup",
                                             ob_json_figure(speedup.value), "speedup_range",
                                             ob_json_figure(speedup.low), ob_json_figure(speedup.high), "cpu",
                                             cpu, "gpu", gpu));
    return OB_OK;
}

static void print_side(const char *side, const json_t *forecast) {
    const ob_estimate time = ob_forecast_time(forecast);
    printf("  %s: %s (%s), about %s (%s to %s), bound by %s%s\n", side, ob_text_at(forecast, "variant"),
           ob_params_text(json_object_get(forecast, "params"), " ").s, ob_seconds_text(time.value).s,
           ob_seconds_text(time.low).s, ob_seconds_text(time.high).s,
           ob_is(forecast, "bound_by", "link") ? "the " : "", ob_text_at(forecast, "bound_by"));
}

static void print_advice(const json_t *advice) {
    printf("%s %s, %s\n", ob_text_at(advice, "workload"),
           ob_params_text(json_object_get(advice, "params"), " ").s, ob_setting_text(advice).s);
    if (ob_true_at(advice, "measured")) {
        printf("Measured: %s\n", ob_text_at(advice, "reason"));
        return;
    }
    if (ob_is(advice, "winner", "no-gpu")) {
        printf("Predicted, for the CPU alone: this run measured no GPU here.\n");
    } else {
        const ob_estimate speedup = ob_estimate_at(advice, "speedup", "speedup_range");
        printf("Predicted: %s%s, with the GPU at %s× the CPU's speed (%s to %s).\n",
               ob_is(advice, "winner", ob_winner(speedup)) ? "" : "probably ",
               ob_is(advice, "winner", "tie")   ? "too close to call"
               : ob_is(advice, "winner", "gpu") ? "the GPU wins"
                                                : "the CPU wins",
               ob_figure_text(speedup.value).s, ob_figure_text(speedup.low).s,
               ob_figure_text(speedup.high).s);
        print_side("GPU", json_object_get(advice, "gpu"));
    }
    print_side("CPU", json_object_get(advice, "cpu"));
    if (ob_true_at(advice, "outside"))
        printf("This lies outside the range that was measured, so it is only a guide.\n");
}

static ob_status answer(const ob_results *results, const ob_question *q, bool as_json) {
    json_auto_t *advice = json_pack("{ss sO ss ss}", "workload", q->workload->name, "params", q->params,
                                    "scenario", q->scenario, "host_memory", q->host_memory);
    const json_t *verdict = find_verdict(results, q);
    if (verdict)
        quote(results, verdict, advice);
    else
        OB_TRY(predict(results, q, advice));
    if (!as_json)
        print_advice(advice);
    else if (json_dumpf(advice, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) == 0)
        printf("\n");
    return OB_OK;
}

static const char *first_or(const json_t *list, const char *usual) {
    return list ? json_string_value(json_array_get(list, 0)) : usual;
}

ob_status ob_advise_command(ob_options *options) {
    const json_t *words = json_object_get(options->selection, "workloads");
    if (json_array_size(words) != 2)
        return ob_fail(OB_BAD_INPUT, "`advise` takes a result file and a workload");
    const json_t *scenarios = json_object_get(options->selection, "scenarios");
    const json_t *memories = json_object_get(options->selection, "host_memory");
    if (json_array_size(scenarios) > 1 || json_array_size(memories) > 1)
        return ob_fail(OB_BAD_INPUT, "`advise` takes one --scenario and one --host-memory at a time");
    ob_question q = {.scenario = first_or(scenarios, "round-trip"),
                     .host_memory = first_or(memories, "pageable"),
                     .link_gbs = options->link_gbs};
    OB_TRY(ob_workload_named(json_string_value(json_array_get(words, 1)), &q.workload));
    ob_results results;
    json_auto_t *params = NULL;
    ob_status status = ob_results_read(first_or(words, ""), &results);
    if (status == OB_OK)
        status = choose_params(options, &results, q.workload, &params);
    q.params = params;
    if (status == OB_OK)
        status = answer(&results, &q, options->json);
    ob_results_free(&results);
    return status;
}
