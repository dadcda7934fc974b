#include "measure/repeat.h"

#include "codec/result_file.h"
#include "host/machine.h"
#include "model/registry.h"

ob_status ob_read_repeated_run(ob_options *options) {
    ob_selection *own = &options->selection;
    if (own->suite != OB_NO_SUITE || own->sweep ||
        arrlen(own->set) > (ob_pair_text(own->set, "threads") != NULL))
        return ob_fail(OB_BAD_INPUT,
                       "--cases-from decides the parameters, so it takes no --suite, --sweep or --set");
    OB_TRY(ob_study_read(options->cases_from, &options->repeated));
    const ob_selection *earlier = &options->repeated.context.selection;
    own->seed = own->seed.given ? own->seed : earlier->seed;
    own->rounds = own->rounds.given ? own->rounds : earlier->rounds;
    own->wait = own->wait != OB_USUAL_WAIT ? own->wait : earlier->wait;
    const char **inherited = own->variants ? NULL : earlier->variants;
    OB_EXTEND(own->variants, inherited);
    return OB_OK;
}

// Through their text, since the file may be from another version, or edited.
static ob_status read_point(const ob_options *options, const ob_parameter_point *given,
                            ob_parameter_point *point) {
    const ob_workload *workload = NULL;
    OB_TRY(ob_workload_named(given->workload, &workload));
    point->workload = workload->name;
    OB_TRY(ob_params_parse(workload, "", &point->params));
    const ob_value *file = ob_params_find(&given->params, "input");
    if (!file != !options->input.main)
        return ob_fail(OB_BAD_INPUT, "its cases read %s; give %s --input",
                       file ? ob_value_text(*file).s : "no file", file ? "that with" : "no");
    for (const ob_setting *s = given->params.settings; s < given->params.settings + given->params.count;
         s++) {
        const ob_param *param = ob_param_named(workload, s->name);
        ob_value value;
        if (!param || (param->from_input && file))
            continue;
        OB_TRY(ob_param_parse(param, ob_value_text(s->value).s, &value));
        (void)ob_params_set(&point->params, s->name, value);
    }
    return OB_OK;
}

static ob_status add_contest(const ob_options *options, const ob_contest *contest, int all_now,
                             ob_points *points) {
    const int all_then = options->repeated.context.threads;
    ob_planned_point *planned = NULL;
    OB_EACH(c, contest->cases) {
        if (c->outcome == OB_CASE_SKIPPED)
            continue;
        if (!planned) {
            ob_parameter_point point;
            OB_TRY(read_point(options, &contest->point, &point));
            planned = ob_open_point(points, &point);
        }
        planned->scenarios |= contest->scenario;
        planned->variants = "*";
        planned->copies = 1 << OB_STAGED_COPY | 1 << OB_DIRECT_COPY;
        ob_include_threads(planned, all_now);
        if (c->candidate.threads != all_then && ob_candidate_threaded(&c->candidate))
            ob_include_threads(planned, c->candidate.threads);
        arrput(planned->only,
               ((ob_repeated_case){contest->scenario, ob_intern(ob_candidate_key(&c->candidate, all_then).s),
                                   c->origin, c->summary.time.value}));
    }
    return OB_OK;
}

ob_status ob_add_repeated_points(const ob_options *options, ob_points *points) {
    const ob_selection *selection = &options->selection;
    ob_value threads = ob_count_value(ob_machine_threads());
    if (selection->set)
        OB_TRY(ob_param_parse(&ob_threads_param, selection->set->text, &threads));
    OB_EACH(each, options->repeated.contests) {
        const ob_contest *contest = *each;
        if ((selection->workloads && !ob_list_has(selection->workloads, contest->point.workload)) ||
            (selection->scenarios && !(selection->scenarios & contest->scenario)))
            continue;
        if (add_contest(options, contest, (int)threads.count, points) != OB_OK)
            return ob_fail(OB_BAD_INPUT, "can't repeat %s: %s", options->cases_from, ob_message());
    }
    return points->all ? OB_OK : ob_fail(OB_BAD_INPUT, "%s has no such case", options->cases_from);
}
