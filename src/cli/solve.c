// offbench solve
#include "cli/solve.h"

#include "cli/cli.h"
#include "cli/output.h"
#include "cli/terminal.h"
#include "model/registry.h"

// Narrows the job's variants to one: the only one selected, or by default the one that its file puts forward.
static ob_status keep_one(ob_job *job) {
    if (job->options->selection.variants && arrlen(job->variants) > 1)
        return ob_fail(OB_BAD_INPUT, "`solve` takes one variant, and --variant matches %s, %s and maybe more",
                       job->variants[0].name, job->variants[1].name);
    OB_EACH(variant, job->variants) {
        if (variant->solves)
            job->variants[0] = *variant;
    }
    arrsetlen(job->variants, 1);
    return OB_OK;
}

static void print_answer(const ob_options *options, const ob_parameter_point *point, const ob_case *c,
                         const ob_findings *findings) {
    ob_print_line("%s %s: %s on %s took about %s, and its result is right.", point->workload,
                  ob_params_text(&point->params, " ").s, c->candidate.variant,
                  ob_place_names[c->candidate.device], ob_seconds_text(findings->setup.first_run_s).s);
    OB_EACH(metric, findings->metrics) {
        if (arrlen(metric->values) == 1)
            ob_print_line("%s: %s", metric->name, ob_exact_text(*metric->values).s);
    }
    ob_print_line("Wrote %s", options->output.main);
    if (options->output.second)
        ob_print_line("Wrote %s", options->output.second);
}

ob_status ob_check_solvable(const ob_options *options) {
    if (arrlen(options->selection.workloads) != 1 || !options->output.main)
        return ob_fail(OB_BAD_INPUT, "a result is written for one workload, with --output FILE");
    const ob_workload *workload = NULL;
    OB_TRY(ob_workload_named(options->selection.workloads[0], &workload));
    OB_TRY(ob_check_outputs(options));
    return workload->can_save(options->output);
}

static ob_status compute(ob_job *job, const ob_parameter_point *point, ob_scenario scenario, ob_case *c,
                         ob_reply *computed) {
    const ob_options *options = job->options;
    OB_TRY(ob_session_use_point(&job->session, point));
    const ob_status status = ob_session_call(
        &job->session, (ob_request){OB_BEGIN, .scenario = scenario, .candidate = c->candidate}, computed);
    ob_case_set_status(c, status);
    if (ob_case_failed(c)) {
        ob_print_failure(options, point, scenario, c);
        return ob_fail(OB_WRONG, "%s was not written", options->output.main);
    }
    OB_TRY(status);
    OB_TRY(ob_set_results_aside(options->output.main));
    OB_TRY(ob_set_results_aside(options->output.second));
    OB_TRY(ob_session_call(&job->session, (ob_request){OB_SAVE, .output = options->output}, NULL));
    print_answer(options, point, c, &computed->report.findings);
    return OB_OK;
}

ob_status ob_solve_case(ob_job *job, const ob_parameter_point *point, ob_scenario scenario,
                        const ob_candidate *candidate) {
    ob_reply computed = {0};
    const ob_status status = compute(job, point, scenario, &(ob_case){.candidate = *candidate}, &computed);
    ob_reply_free(&computed);
    return status;
}

static ob_status solve(const ob_options *options, ob_job *job) {
    OB_TRY(ob_check_solvable(options));
    OB_TRY(ob_job_open(job, options, OB_FOR_SOLVE));
    OB_TRY(ob_check_outputs(options));
    OB_TRY(keep_one(job));
    ob_case *cases = ob_list_cases(job, job->points, OB_ROUND_TRIP);
    const ob_candidate candidate = cases->candidate;
    arrfree(cases);
    return ob_solve_case(job, &job->points->point, OB_ROUND_TRIP, &candidate);
}

ob_status ob_solve_command(ob_options *options) {
    ob_job job = {0};
    const ob_status status = solve(options, &job);
    ob_job_close(&job);
    return status;
}
