#include "model/problem.h"

#include <offbench/host.h>

#include <stdlib.h>

static bool checks_early(const ob_problem *p) {
    return p->plan.early_steps > 0 && p->steps > p->plan.early_steps;
}

size_t ob_problem_bytes(const ob_problem *problem, unsigned roles) {
    size_t bytes = 0;
    for (int i = 0; i < problem->buffers; i++)
        if (ob_has_role(&problem->plan.buffers[i], roles))
            bytes = ob_size_add(bytes, problem->plan.buffers[i].bytes);
    return bytes;
}

ob_status ob_problem_plan(ob_problem *p, const ob_workload *workload, const ob_params *params, ob_paths input,
                          bool solving) {
    *p = (ob_problem){
        .workload = workload,
        .state = calloc(1, workload->problem_bytes),
        .steps = ob_params_count(params, "steps"),
    };
    if (!p->state)
        return ob_fail(OB_FAILED, "out of memory");
    if (workload->open)
        workload->open(workload, p->state);
    // Over the defaults, since parameters that an input file makes meaningless are dropped below.
    OB_TRY(ob_params_parse(workload, "", &p->params));
    for (const ob_setting *s = params->settings; s < params->settings + params->count; s++)
        if (!ob_params_set(&p->params, s->name, s->value))
            return ob_fail(OB_BAD_INPUT, "%s has no parameter '%s'", workload->name, s->name);
    OB_TRY(ob_params_store(workload, &p->params, p->state));
    if (input.main || input.second) {
        if (!workload->load)
            return ob_fail(OB_BAD_INPUT, "%s takes no --input", workload->name);
        OB_TRY(workload->load(p->state, input, solving));
    }
    if (input.main) {
        ob_params_from_input(workload, p->state, &p->params);
        (void)ob_params_set(&p->params, "input", ob_text_value(ob_base_name(input.main)));
    }
    if (input.second)
        (void)ob_params_set(&p->params, workload->second_input.name,
                            ob_text_value(ob_base_name(input.second)));
    p->plan.steps = p->steps;
    OB_TRY(workload->plan(p->state, &p->plan));
    while (p->buffers < OB_MAX_BUFFERS && p->plan.buffers[p->buffers].name)
        p->buffers++;

    // The checker and the leanest case, a GPU's, each need room beside what is kept.
    const size_t hosted = ob_problem_bytes(p, OB_HOSTED);
    size_t bytes = ob_size_mul(p->plan.reference_bytes, checks_early(p) ? 2 : 1);
    bytes = ob_size_add(bytes, ob_problem_bytes(p, OB_FILLED));
    bytes = ob_size_add(bytes, hosted > p->plan.checker_bytes ? hosted : p->plan.checker_bytes);
    return ob_host_require(bytes,
                           ob_format("%s with %s", workload->name, ob_params_text(&p->params, " ").s).s);
}

static ob_status make_reference(ob_problem *p, int64_t steps, void **reference) {
    OB_TRY(ob_host_allocate(p->plan.reference_bytes, "the reference", reference));
    return p->workload->reference(p->state, p->input, steps, *reference);
}

ob_status ob_problem_fill(ob_problem *p, uint64_t seed) {
    for (int i = 0; i < p->buffers; i++)
        if (ob_has_role(&p->plan.buffers[i], OB_FILLED))
            OB_TRY(ob_host_allocate(p->plan.buffers[i].bytes, p->plan.buffers[i].name, &p->input[i]));
    return p->workload->fill(p->state, seed, p->input);
}

ob_status ob_problem_prepare(ob_problem *p, uint64_t seed) {
    OB_TRY(ob_problem_fill(p, seed));
    if (checks_early(p))
        OB_TRY(make_reference(p, p->plan.early_steps, &p->early_reference));
    return make_reference(p, p->steps, &p->reference);
}

double ob_problem_link_bytes(const ob_problem *problem, ob_scenario scenario) {
    const bool each_step = scenario == OB_EVERY_STEP;
    const double steps = (double)problem->steps;
    double bytes = 0;
    for (const ob_buffer *b = problem->plan.buffers; b < problem->plan.buffers + problem->buffers; b++) {
        const double ins = each_step && b->transfers & OB_IN_EACH_STEP ? steps : ob_has_role(b, OB_FILLED);
        const double outs =
            each_step && b->transfers & OB_OUT_EACH_STEP ? steps : (b->transfers & OB_OUT_AT_END) != 0;
        bytes += (double)b->bytes * (ins + outs) - (ins > 0 ? (double)b->room_bytes : 0);
    }
    return bytes;
}

void ob_problem_close(ob_problem *p) {
    if (p->state && p->workload->close)
        p->workload->close(p->state);
    for (int i = 0; i < OB_MAX_BUFFERS; i++)
        free(p->input[i]);
    free(p->reference);
    free(p->early_reference);
    free(p->state);
    *p = (ob_problem){0};
}
