// offbench advise
#include "cli/cli.h"

#include "answers/advice.h"
#include "answers/answer.h"
#include "answers/merge.h"
#include "answers/verdicts.h"
#include "cli/terminal.h"
#include "codec/printed.h"
#include "codec/result_file.h"
#include "model/registry.h"

static ob_status refuse_param(const ob_workload *workload, const char *name) {
    const char **known = NULL;
    arrput(known, ob_steps_param.name);
    for (const ob_param *param = workload->params; param->name; param++)
        arrput(known, param->name);
    const ob_status status = ob_unknown_among("parameter", name, known, arrlenu(known));
    arrfree(known);
    return status;
}

static ob_status choose_point(const ob_options *options, const ob_study *study, const ob_workload *workload,
                              ob_parameter_point *point) {
    const ob_parameter_point *usual = ob_usual_point(study, workload->name);
    if (!usual)
        return ob_fail(OB_BAD_INPUT, "this run has no case of %s", workload->name);
    *point = *usual;
    OB_EACH(pair, options->selection.set) {
        const ob_param *param = ob_param_named(workload, pair->name);
        ob_value value;
        if (!param || param == &ob_threads_param || param == &ob_copy_param)
            return refuse_param(workload, pair->name);
        OB_TRY(ob_param_parse(param, pair->text, &value));
        (void)ob_params_set(&point->params, param->name, value); // a point without room fails to be planned
    }
    return OB_OK;
}

static void print_side(const char *side, const ob_forecast *f) {
    static const char *const parts[OB_BOUNDS] = {"", ", mostly on the link", ", mostly on memory",
                                                 ", mostly on arithmetic", ", mostly on launches"};
    const ob_params way = ob_case_params(&(ob_parameter_point){0}, &f->candidate);
    ob_print_line("  %s: %s (%s), about %s (%s to %s)%s", side, f->candidate.variant,
                  ob_params_text(&way, " ").s, ob_seconds_text(f->time.value).s,
                  ob_seconds_text(f->time.low).s, ob_seconds_text(f->time.high).s, parts[f->bound]);
}

static void print_verdict(const ob_advice *a) {
    static const char *const outcomes[] = {"too close to call", "the CPU wins", "the GPU wins"};
    const ob_question *q = &a->question;
    ob_print_line("%s %s, %s", q->point.workload, ob_params_text(&q->point.params, " ").s,
                  ob_setting_text(q->scenario, q->memory, a->winner != OB_NO_GPU_MEASURED).s);
    if (a->measured) {
        ob_print_line("Measured: %s", a->reason);
        return;
    }
    if (a->winner == OB_NO_GPU_MEASURED) {
        ob_print_line("Predicted, for the CPU alone: this run measured no GPU here.");
    } else if (a->reason) {
        ob_print_line("Predicted: the CPU wins, since %s.", a->reason);
    } else {
        ob_print_line("Predicted: %s%s, with the GPU at %s× the CPU's speed (%s to %s).",
                      a->winner == ob_winner_of(a->speedup) ? "" : "probably ", outcomes[a->winner],
                      ob_figure_text(a->speedup.value).s, ob_figure_text(a->speedup.low).s,
                      ob_figure_text(a->speedup.high).s);
        print_side("GPU", &a->gpu);
    }
    print_side("CPU", &a->cpu);
    if (a->outside)
        ob_print_line("This lies outside the range that was measured, so it is only a guide.");
}

static void print_advice(const ob_advice *a) {
    print_verdict(a);
    if (a->cost_text)
        ob_print_wrapped("Cost: ", a->cost_text);
}

static ob_status read_study(const ob_options *options, ob_study *study) {
    OB_TRY(ob_study_read(options->arguments[0], study));
    ob_apply_price(options, study);
    if (!options->gpu_from)
        return OB_OK;
    ob_study gpu = {0};
    ob_status status = ob_study_read(options->gpu_from, &gpu);
    if (status == OB_OK && ob_take_gpu_from(study, &gpu) != OB_OK)
        status = ob_fail(OB_BAD_INPUT, "%s: %s", options->gpu_from, ob_message());
    if (status == OB_OK && study->context.gpu_from)
        ob_note("the GPU's times, copies included, are from %s, which another machine may have made",
                options->gpu_from);
    ob_study_free(&gpu);
    return status;
}

// What `run` printed.
static ob_status repeat_answers(const ob_options *options, ob_study *study) {
    const ob_selection *s = &options->selection;
    if (s->set || s->scenarios || s->memories || options->link_gbs > 0)
        return ob_fail(OB_BAD_INPUT, "to ask about a point, name its workload after the result file");
    OB_TRY(read_study(options, study));
    ob_conclusions conclusions = ob_conclude(study);
    const bool any = conclusions.answers != NULL;
    if (options->json)
        ob_print_answers_json(&conclusions);
    else
        ob_print_conclusions(study, &conclusions, options->verbose);
    ob_conclusions_free(&conclusions);
    return any ? OB_OK : ob_fail(OB_BAD_INPUT, "%s has no verdict", options->arguments[0]);
}

static ob_status advise(const ob_options *options, ob_study *study) {
    const ob_selection *s = &options->selection;
    if (arrlen(options->arguments) == 1)
        return repeat_answers(options, study);
    if (arrlen(options->arguments) != 2)
        return ob_fail(OB_BAD_INPUT, "`advise` takes a result file and a workload, or the file alone");
    if (options->verbose || options->gpu_from)
        return ob_fail(OB_BAD_INPUT, "--%s is for the whole file, so name no workload",
                       options->verbose ? "verbose" : "gpu-from");
    if (__builtin_popcount(s->scenarios) > 1 || __builtin_popcount(s->memories) > 1)
        return ob_fail(OB_BAD_INPUT, "`advise` takes one --scenario and one --host-memory at a time");
    ob_question q = {.scenario = s->scenarios ? (ob_scenario)s->scenarios : OB_ROUND_TRIP,
                     .memory = ob_wants_memory(s, OB_PAGEABLE_MEMORY) ? OB_PAGEABLE_MEMORY : OB_PINNED_MEMORY,
                     .link_gbs = options->link_gbs};
    const ob_workload *workload = NULL;
    ob_advice advice;
    OB_TRY(ob_workload_named(s->workloads[1], &workload));
    OB_TRY(read_study(options, study));
    OB_TRY(choose_point(options, study, workload, &q.point));
    OB_TRY(ob_advise(study, &q, &advice));
    (options->json ? ob_print_advice_json : print_advice)(&advice);
    return OB_OK;
}

ob_status ob_advise_command(ob_options *options) {
    ob_study study = {0};
    const ob_status status = advise(options, &study);
    ob_study_free(&study);
    return status;
}
