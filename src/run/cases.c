#include "run/cases.h"

#include "core/json.h"
#include "core/params.h"

#include <fnmatch.h>
#include <stdio.h>

bool ob_job_wants_memory(const ob_job *job, const char *kind) {
    const json_t *kinds = json_object_get(job->options->selection, "host_memory");
    json_auto_t *name = json_string(kind);
    return !kinds || ob_json_contains(kinds, name);
}

static void add_case(json_t *cases, const json_t *point, const json_t *variant, int scenario,
                     const char *memory, json_int_t threads, const char *copy) {
    json_t *params = json_deep_copy(json_object_get(point, "params"));
    json_object_set_new(params, "threads", json_integer(threads));
    if (copy)
        json_object_set_new(params, "copy", json_string(copy));
    const char *workload = ob_text_at(point, "workload"), *name = ob_text_at(variant, "name");
    const ob_text full = ob_format("%s/%s/%s/%s/%s", workload, name, ob_scenario_names[scenario], memory,
                                   ob_params_text(params, "/").s);
    json_array_append_new(cases, json_pack("{so ss ss so ss ss ss}", "name", ob_json_text(full.s), "workload",
                                           workload, "variant", name, "params", params, "scenario",
                                           ob_scenario_names[scenario], "host_memory", memory, "device",
                                           ob_text_at(variant, "device")));
    if (ob_true_at(variant, "unranked"))
        json_object_set_new(json_array_get(cases, json_array_size(cases) - 1), "unranked", json_true());
}

// Nothing crosses the link in `resident`, so one kind of host memory stands for both.
static void add_offloaded(json_t *cases, const ob_job *job, const json_t *point, const json_t *variant,
                          int scenario) {
    const bool pageable = ob_job_wants_memory(job, "pageable");
    const int threads = ob_true_at(variant, "uses_pool") ? job->session.threads : 1;
    if (1 << scenario == OB_RESIDENT) {
        add_case(cases, point, variant, scenario, pageable ? "pageable" : "pinned", threads, NULL);
        return;
    }
    const json_t *copies = json_object_get(point, "copy");
    for (size_t i = 0; pageable && i < json_array_size(copies); i++) {
        const char *copy = json_string_value(json_array_get(copies, i));
        if (strcmp(copy, "direct") == 0)
            add_case(cases, point, variant, scenario, "pageable", threads, copy);
        else if (!ob_true_at(variant, "copies_itself") || ob_true_at(variant, "uses_pool"))
            add_case(cases, point, variant, scenario, "pageable", job->session.threads, copy);
    }
    if (ob_job_wants_memory(job, "pinned"))
        add_case(cases, point, variant, scenario, "pinned", threads, "direct");
}

static bool suits(const json_t *point, const json_t *variant) {
    ob_text globs = ob_format("%s", ob_text_at(point, "variants"));
    char *rest = NULL;
    for (const char *glob = strtok_r(globs.s, " ", &rest); glob; glob = strtok_r(NULL, " ", &rest))
        if (fnmatch(glob, ob_text_at(variant, "name"), 0) == 0)
            return ob_is(variant, "workload", ob_text_at(point, "workload"));
    return false;
}

static void keep_only(json_t *cases, const json_t *kinds, int64_t all_threads) {
    for (size_t i = json_array_size(cases); i-- > 0;) {
        json_t *record = json_array_get(cases, i);
        json_t *searched = json_object_get(kinds, ob_case_kind(record, all_threads).s);
        if (!searched)
            json_array_remove(cases, i);
        else if (json_string_length(searched))
            json_object_set(record, "searched", searched);
    }
}

json_t *ob_list_cases(const ob_job *job, const json_t *point, int scenario) {
    json_t *cases = json_array();
    if (!(ob_count_at(point, "scenarios") >> scenario & 1))
        return cases;
    const json_t *threads = json_object_get(point, "threads");
    size_t index = 0;
    json_t *variant = NULL;
    json_array_foreach(job->variants, index, variant) {
        const json_t *backend = ob_session_backend(&job->session, ob_text_at(variant, "backend"));
        if (!suits(point, variant))
            continue;
        if (ob_true_at(backend, "for_gpu"))
            add_offloaded(cases, job, point, variant, scenario);
        else if (!ob_true_at(backend, "threaded"))
            add_case(cases, point, variant, scenario, "pageable", 1, NULL);
        else
            for (size_t i = 0; i < json_array_size(threads); i++)
                add_case(cases, point, variant, scenario, "pageable",
                         json_integer_value(json_array_get(threads, i)), NULL);
    }
    if (json_object_get(point, "only"))
        keep_only(cases, json_object_get(point, "only"), json_integer_value(json_array_get(threads, 0)));
    return cases;
}

void ob_record_status(json_t *record, ob_status status) {
    static const char *const names[] = {
        [OB_OK] = "ok",           [OB_INEXACT] = "inexact",   [OB_WRONG] = "wrong",
        [OB_FAILED] = "crashed",  [OB_TIMEOUT] = "timeout",   [OB_SKIPPED] = "skipped",
        [OB_TOO_BIG] = "skipped", [OB_BAD_INPUT] = "crashed", [OB_UNAVAILABLE] = "crashed",
    };
    json_object_set_new(record, "status", json_string(names[status]));
    json_object_set_new(record, "reason", ob_json_text(status == OB_OK ? "" : ob_message()));
}

void ob_print_failure(const ob_options *options, const json_t *record) {
    const char *workload_name = ob_text_at(record, "workload");
    printf("%s: %s %s (%s, %s, on %s): %s\n", ob_text_at(record, "status"), workload_name,
           ob_text_at(record, "variant"), ob_text_at(record, "scenario"), ob_text_at(record, "host_memory"),
           ob_text_at(record, "device"), ob_text_at(record, "reason"));
    printf("  replay: %s check %s --variant %s --scenario %s --host-memory %s --seed %lld",
           ob_shell_word(options->argv[0]).s, workload_name, ob_text_at(record, "variant"),
           ob_text_at(record, "scenario"), ob_text_at(record, "host_memory"), (long long)ob_seed(options));
    const ob_workload *workload = NULL;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(record, "params"), name, value) {
        const ob_param *param =
            ob_workload_named(workload_name, &workload) == OB_OK ? ob_param_named(workload, name) : NULL;
        if (param && !(param->from_input && options->input.main))
            printf(" --set %s", ob_shell_word(ob_format("%s=%s", name, ob_value_text(value).s).s).s);
    }
    if (options->input.main)
        printf(" --input %s", ob_shell_word(options->input.main).s);
    if (options->input.second)
        printf(" --%s %s", options->second_input, ob_shell_word(options->input.second).s);
    if (ob_count_at(options->selection, "device"))
        printf(" --device %lld", (long long)ob_count_at(options->selection, "device"));
    printf(" --in-process\n");
}
