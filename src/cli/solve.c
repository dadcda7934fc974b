// offbench solve
#include "cli/cli.h"

#include "core/json.h"
#include "core/params.h"
#include "core/protocol.h"
#include "run/cases.h"

#include <stdio.h>

// Narrows the job's variants to one: the only one selected, or by default the one that its file puts forward.
static ob_status keep_one(ob_job *job) {
    json_t *chosen = json_array_get(job->variants, 0);
    if (json_object_get(job->options->selection, "variants") && json_array_size(job->variants) > 1)
        return ob_fail(OB_BAD_INPUT, "`solve` takes one variant, and --variant matches %s, %s and maybe more",
                       ob_text_at(chosen, "name"), ob_text_at(json_array_get(job->variants, 1), "name"));
    for (size_t i = 0; i < json_array_size(job->variants); i++)
        if (ob_true_at(json_array_get(job->variants, i), "solves"))
            chosen = json_array_get(job->variants, i);
    json_t *one = json_pack("[O]", chosen);
    json_decref(job->variants);
    job->variants = one;
    return OB_OK;
}

static ob_status solve(const ob_options *options, ob_job *job) {
    enum { ROUND_TRIP = 1 };
    const json_t *names = json_object_get(options->selection, "workloads");
    if (json_array_size(names) != 1 || !options->output.main)
        return ob_fail(OB_BAD_INPUT, "`solve` takes one workload, and --output FILE");
    const ob_workload *workload = NULL;
    OB_TRY(ob_workload_named(json_string_value(json_array_get(names, 0)), &workload));
    OB_TRY(ob_check_outputs(options));
    OB_TRY(workload->can_save(options->output));
    OB_TRY(ob_job_open(job, options, OB_FOR_SOLVE));
    OB_TRY(keep_one(job));

    const json_t *point = json_array_get(job->points, 0);
    json_auto_t *records = ob_list_cases(job, point, ROUND_TRIP);
    json_t *record = json_array_get(records, 0);
    json_auto_t *computed = NULL;
    json_auto_t *saved = NULL;
    OB_TRY(ob_session_use_point(&job->session, point));
    const ob_status status = ob_session_begin(&job->session, record, 0, &computed);
    ob_record_status(record, status);
    if (ob_record_failed(record)) {
        ob_print_failure(options, record);
        return ob_fail(OB_WRONG, "%s was not written", options->output.main);
    }
    OB_TRY(status);
    OB_TRY(ob_session_call(
        &job->session,
        json_pack("{ss si so}", "op", "save", "slot", 0, "output", ob_paths_json(options->output)), &saved));
    printf("%s %s: %s on %s took %s, and its result is right.\n", workload->name,
           ob_params_text(json_object_get(point, "params"), " ").s, ob_text_at(record, "variant"),
           ob_text_at(record, "device"), ob_seconds_text(ob_real_at(computed, "first_s")).s);
    const char *metric = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(computed, "metrics"), metric, value) {
        if (json_is_number(value))
            printf("%s: %.15g\n", metric, json_number_value(value));
    }
    printf("Wrote %s\n", options->output.main);
    if (options->output.second)
        printf("Wrote %s\n", options->output.second);
    return OB_OK;
}

ob_status ob_solve_command(ob_options *options) {
    ob_job job = {0};
    const ob_status status = solve(options, &job);
    ob_job_close(&job);
    return status;
}
