#include "results/verdicts.h"

#include "analysis/verdict.h"
#include "core/json.h"
#include "core/params.h"
#include "host/machine.h"
#include "results/drift.h"

#include <math.h>

static bool is_better(const json_t *record, const json_t *best) {
    if (!best || ob_true_at(record, "finalist") != ob_true_at(best, "finalist"))
        return !best || ob_true_at(record, "finalist");
    return ob_real_at(record, "median_s") < ob_real_at(best, "median_s");
}

// `host_memory`, `variant` and `copy` may be NULL for any. A case that copies nothing matches every `copy`.
static json_t *find_best(const json_t *records, const char *device, const char *host_memory,
                         const char *variant, const char *copy) {
    json_t *best = NULL, *record = NULL;
    size_t i = 0;
    json_array_foreach(records, i, record) {
        const json_t *params = json_object_get(record, "params");
        if (ob_is(record, "status", "ok") && ob_is(record, "device", device) &&
            (!host_memory || ob_is(record, "host_memory", host_memory)) &&
            (variant ? ob_is(record, "variant", variant) : !ob_true_at(record, "unranked")) &&
            (!copy || ob_is(params, "copy", copy) || ob_is(params, "copy", "")) && is_better(record, best))
            best = record;
    }
    return best;
}

json_t *ob_best_case(const json_t *records, const char *device, const char *host_memory) {
    return find_best(records, device, host_memory, NULL, NULL);
}

static bool is_about(const json_t *entry, const json_t *record, const json_t *point) {
    return ob_is(entry, "workload", ob_text_at(record, "workload")) &&
           ob_is(entry, "scenario", ob_text_at(record, "scenario")) &&
           json_equal(json_object_get(entry, "params"), point);
}

bool ob_has_verdict(const ob_results *results, const json_t *record) {
    json_auto_t *point = ob_record_point(record);
    for (size_t i = 0; i < json_array_size(results->verdicts); i++)
        if (is_about(json_array_get(results->verdicts, i), record, point))
            return true;
    return false;
}

static void remove_earlier(json_t *entries, const json_t *record) {
    json_auto_t *point = ob_record_point(record);
    for (size_t i = json_array_size(entries); i-- > 0;)
        if (is_about(json_array_get(entries, i), record, point))
            json_array_remove(entries, i);
}

static json_t *new_entry(const json_t *record, const char *host_memory) {
    return json_pack("{ss so ss ss}", "workload", ob_text_at(record, "workload"), "params",
                     ob_record_point(record), "scenario", ob_text_at(record, "scenario"), "host_memory",
                     host_memory);
}

static void set_estimate(json_t *entry, const char *key, ob_estimate e) {
    json_object_set_new(entry, key, ob_json_figure(e.value));
    json_object_set_new(entry, ob_format("%s_ci95", key).s,
                        json_pack("[oo]", ob_json_figure(e.low), ob_json_figure(e.high)));
}

// Samples of one race are too alike to speak for another, so the interval reaches each race's median.
static ob_estimate time_of(const json_t *record) {
    ob_estimate time = ob_record_time(record);
    const json_t *medians = json_object_get(record, "medians_s");
    for (size_t i = 0; i < json_array_size(medians); i++) {
        time.low = fmin(time.low, json_number_value(json_array_get(medians, i)));
        time.high = fmax(time.high, json_number_value(json_array_get(medians, i)));
    }
    return time;
}

// A disturbance only ever slows the CPU, so drift widens its interval on the fast side alone.
static ob_estimate speedup_of(const json_t *gpu, const json_t *cpu, double drift) {
    ob_estimate cpu_time = time_of(cpu);
    cpu_time.low = fmin(cpu_time.low, cpu_time.value / drift);
    return ob_estimate_ratio(cpu_time, time_of(gpu));
}

ob_text ob_describe_case(const json_t *record) {
    const char *bound = ob_text_at(record, "bound_by");
    if (ob_real_at(record, "ceiling_share") < OB_TELLING_SHARE &&
        ob_real_at(json_object_get(record, "phases_s"), "copy_in") == 0)
        return ob_format("%s takes %s, far from any ceiling", ob_text_at(record, "variant"),
                         ob_seconds_text(ob_real_at(record, "median_s")).s);
    return ob_format("%s takes %s, bound by %s%s", ob_text_at(record, "variant"),
                     ob_seconds_text(ob_real_at(record, "median_s")).s,
                     strcmp(bound, "link") == 0 ? "the " : "", bound);
}

static ob_text explain(const char *winner, ob_estimate speedup, const json_t *cpu, const json_t *gpu) {
    const bool cpu_wins = strcmp(winner, "cpu") == 0;
    const ob_estimate lead =
        cpu_wins ? (ob_estimate){1 / speedup.value, 1 / speedup.high, 1 / speedup.low} : speedup;
    const ob_text figures = ob_format("%s× (%s to %s)", ob_figure_text(lead.value).s,
                                      ob_figure_text(lead.low).s, ob_figure_text(lead.high).s);
    const char *opening = cpu_wins                     ? "The CPU wins by"
                          : strcmp(winner, "gpu") == 0 ? "The GPU wins by"
                                                       : "A tie, with the GPU at";
    return ob_format("%s %s: %s, and %s.", opening, figures.s, ob_describe_case(cpu_wins ? cpu : gpu).s,
                     ob_describe_case(cpu_wins ? gpu : cpu).s);
}

// A run's first time has the cost of loading kernels and faulting pages in.
static double setup_s(const json_t *record) {
    const json_t *setup = json_object_get(record, "setup_s");
    return ob_real_at(setup, "allocate") + ob_real_at(setup, "pin") + ob_real_at(setup, "prepare") +
           fmax(ob_real_at(setup, "first_run") - ob_real_at(record, "median_s"), 0);
}

static void add_repayment(json_t *verdict, const json_t *context, const json_t *cpu, const json_t *gpu) {
    const double startup_s = ob_real_at(context, "startup_s") + fmax(setup_s(gpu) - setup_s(cpu), 0);
    const double runs = startup_s / (ob_real_at(cpu, "median_s") - ob_real_at(gpu, "median_s"));
    json_object_set_new(verdict, "startup_s", ob_json_figure(startup_s));
    json_object_set_new(verdict, "runs_to_repay", json_integer((json_int_t)fmax(ceil(runs), 1)));
}

static void judge(json_t *verdict, const json_t *context, const json_t *cpu, const json_t *gpu,
                  double drift) {
    const ob_estimate speedup = speedup_of(gpu, cpu, drift);
    set_estimate(verdict, "speedup", speedup);
    json_object_set_new(verdict, "cpu_drift", ob_json_figure(drift));
    json_object_set_new(verdict, "winner", json_string(ob_winner(speedup)));
    json_object_set_new(verdict, "reason", json_string(explain(ob_winner(speedup), speedup, cpu, gpu).s));
    json_object_del(verdict, "startup_s");
    json_object_del(verdict, "runs_to_repay");
    if (ob_is(verdict, "winner", "gpu"))
        add_repayment(verdict, context, cpu, gpu);
}

static json_t *make_verdict(const json_t *context, const json_t *records, const json_t *cpu,
                            const json_t *gpu) {
    const char *memory = ob_text_at(gpu ? gpu : cpu, "host_memory");
    const int threads = (int)ob_count_at(json_object_get(cpu, "params"), "threads");
    json_t *verdict = new_entry(cpu, memory);
    json_object_update_new(
        verdict, json_pack("{ss sO sO? sn sn sn si si sO sO? ss}", "winner", "no-gpu", "cpu_variant",
                           json_object_get(cpu, "variant"), "gpu_variant", json_object_get(gpu, "variant"),
                           "speedup", "speedup_ci95", "first_port_speedup", "cores_used",
                           ob_machine_cores_used(threads), "cores_present", ob_machine_cores(), "cpu_case",
                           json_object_get(cpu, "name"), "gpu_case", json_object_get(gpu, "name"), "reason",
                           ob_format("No GPU was measured; on the CPU, %s.", ob_describe_case(cpu).s).s));
    json_object_set(verdict, "searched", json_object_get(gpu ? gpu : cpu, "searched"));
    if (!gpu)
        return verdict;
    judge(verdict, context, cpu, gpu, 1);
    const json_t *port = find_best(records, "gpu", memory, "omp-target/plain", "direct");
    const json_t *start = find_best(records, "cpu", NULL, "omp/plain", NULL);
    if (port && start)
        json_object_set_new(verdict, "first_port_speedup", ob_json_figure(speedup_of(port, start, 1).value));
    return verdict;
}

static void add_ratio(ob_results *results, const json_t *records, const json_t *record) {
    const char *variant = ob_text_at(record, "variant"), *prefix = "omp-target/";
    if (strncmp(variant, prefix, strlen(prefix)) != 0 || !ob_is(record, "status", "ok") ||
        !ob_is(record, "device", "gpu"))
        return;
    const char *strategy = variant + strlen(prefix), *memory = ob_text_at(record, "host_memory");
    const json_t *copy = json_object_get(json_object_get(record, "params"), "copy");
    const json_t *twin =
        find_best(records, "gpu", memory, ob_format("cuda/%s", strategy).s, json_string_value(copy));
    if (!twin)
        return;
    json_t *ratio = new_entry(record, memory);
    json_object_update_new(ratio, json_pack("{sO? ss}", "copy", copy, "strategy", strategy));
    json_object_set(ratio, "searched", json_object_get(record, "searched"));
    set_estimate(ratio, "ratio", ob_estimate_ratio(ob_record_time(twin), ob_record_time(record)));
    json_array_append_new(results->ratios, ratio);
}

void ob_add_verdicts(ob_results *results, const json_t *records) {
    remove_earlier(results->verdicts, json_array_get(records, 0));
    remove_earlier(results->ratios, json_array_get(records, 0));
    const json_t *cpu = ob_best_case(records, "cpu", NULL);
    if (cpu && !ob_best_case(records, "gpu", NULL))
        json_array_append_new(results->verdicts, make_verdict(results->context, records, cpu, NULL));
    for (const char *const *memory = ob_host_memory_names; cpu && *memory; memory++)
        if (ob_best_case(records, "gpu", *memory))
            json_array_append_new(results->verdicts, make_verdict(results->context, records, cpu,
                                                                  ob_best_case(records, "gpu", *memory)));
    for (size_t i = 0; i < json_array_size(records); i++)
        add_ratio(results, records, json_array_get(records, i));
}

void ob_allow_for_drift(ob_results *results, const char *workload) {
    const double drift = ob_cpu_drift(results, workload);
    json_t *verdict = NULL;
    size_t i = 0;
    json_array_foreach(results->verdicts, i, verdict) {
        const json_t *cpu = ob_finalist(results, verdict, "cpu_case"),
                     *gpu = ob_finalist(results, verdict, "gpu_case");
        if (ob_is(verdict, "workload", workload) && ob_is(cpu, "status", "ok") && ob_is(gpu, "status", "ok"))
            judge(verdict, results->context, cpu, gpu, drift);
    }
}
