#include "measure/plan.h"

#include "codec/texts.h"
#include "host/machine.h"
#include "measure/repeat.h"
#include "measure/sweep.h"
#include "model/problem.h"
#include "model/registry.h"

ob_planned_point *ob_open_point(ob_points *points, const ob_parameter_point *point) {
    const size_t place = ob_place_in(&points->by_key, ob_point_key(point).s);
    if (place == arrlenu(points->all))
        arrput(points->all, ((ob_planned_point){*point, .variants = ""}));
    return &points->all[place];
}

void ob_include_threads(ob_planned_point *point, int threads) {
    OB_EACH(each, point->threads) {
        if (*each == threads)
            return;
    }
    arrput(point->threads, threads);
}

void ob_point_free(ob_planned_point *point) {
    arrfree(point->threads);
    arrfree(point->only);
}

void ob_points_free(ob_planned_point **points) {
    OB_EACH(point, *points) {
        ob_point_free(point);
    }
    arrfree(*points);
}

static const ob_value *values_of(const ob_given *given, const ob_param *param) {
    OB_EACH(each, given) {
        if (each->param == param)
            return each->values;
    }
    return NULL;
}

// Three threads divide few sizes evenly, which is what a check wants. Where the GPU draws level, the work may
// be too little for all the CPU's threads.
static void set_threads_and_copies(ob_planned_point *point, const ob_given *given, ob_purpose purpose) {
    const ob_value *threads = values_of(given, &ob_threads_param), *copies = values_of(given, &ob_copy_param);
    const int all = ob_machine_threads();
    OB_EACH(count, threads) {
        ob_include_threads(point, (int)count->count);
    }
    if (!threads) {
        ob_include_threads(point, all);
        ob_include_threads(point, purpose == OB_FOR_CHECK                ? 3
                                  : purpose == OB_FOR_SEARCH && all >= 8 ? all / 4
                                                                         : all);
    }
    point->copies = copies ? 0 : 1 << OB_STAGED_COPY | 1 << OB_DIRECT_COPY;
    OB_EACH(copy, copies) {
        point->copies |=
            1U << (ob_same(copy->text, ob_copy_names[OB_STAGED_COPY]) ? OB_STAGED_COPY : OB_DIRECT_COPY);
    }
}

static size_t count_choices(const ob_given *given) {
    return given->param == &ob_threads_param || given->param == &ob_copy_param ? 1 : arrlenu(given->values);
}

// Adds `base` with every combination of the given values.
static ob_status add_combinations(ob_points *points, const ob_planned_point *base, const ob_given *given,
                                  ob_purpose purpose) {
    size_t count = 1;
    OB_EACH(each, given) {
        count *= count_choices(each);
        if (count > OB_MAX_POINTS)
            return ob_too_many_points();
    }
    for (size_t number = 0; number < count; number++) {
        ob_parameter_point point = base->point;
        size_t period = count;
        OB_EACH(each, given) {
            period /= count_choices(each);
            if (each->param != &ob_threads_param && each->param != &ob_copy_param)
                (void)ob_params_set(&point.params, each->param->name,
                                    each->values[number / period % arrlenu(each->values)]);
        }
        ob_planned_point *planned = ob_open_point(points, &point);
        planned->scenarios |= base->scenarios;
        planned->variants = ob_intern(ob_format("%s %s", base->variants, planned->variants).s);
        set_threads_and_copies(planned, given, purpose);
    }
    return arrlen(points->all) > OB_MAX_POINTS ? ob_too_many_points() : OB_OK;
}

// Whether the user gave a parameter that tells one point from another.
static bool names_a_point(const ob_given *given) {
    OB_EACH(each, given) {
        if (each->param != &ob_threads_param && each->param != &ob_copy_param &&
            !ob_is_reading_option(each->param))
            return true;
    }
    return false;
}

// In the scenarios that the quick suite has at any of its points.
static ob_point default_point(const ob_workload *workload) {
    ob_point point = {.settings = ""};
    for (const ob_point *own = workload->quick; own->settings; own++)
        point.scenarios |= own->scenarios ? own->scenarios : OB_ALL_SCENARIOS;
    return point;
}

// --sweep and --set change the defaults, unless the user names a suite too. The search then varies that
// point.
static const ob_point *choose_suite(const ob_selection *selection, const ob_workload *workload,
                                    const ob_given *given, ob_purpose purpose, ob_point room[2]) {
    static const ob_point defaults[] = {{.settings = ""}, {0}};
    if (purpose == OB_FOR_CHECK)
        return workload->awkward;
    if (purpose == OB_FOR_SOLVE || (selection->suite == OB_NO_SUITE && selection->sweep))
        return defaults;
    if (selection->suite == OB_NO_SUITE && names_a_point(given))
        *room = default_point(workload);
    else if (purpose == OB_FOR_SEARCH)
        room->settings = workload->search.settings ? workload->search.settings : workload->quick->settings;
    else
        return selection->suite == OB_FULL_SUITE ? workload->full : workload->quick;
    return room;
}

static ob_status add_suite(ob_points *points, const ob_options *options, const ob_workload *workload,
                           const ob_given *given, ob_purpose purpose) {
    const ob_selection *selection = &options->selection;
    ob_point room[2] = {{0}};
    for (const ob_point *own = choose_suite(selection, workload, given, purpose, room); own->settings;
         own++) {
        const bool narrowed = own->variants && !options->input.main && !selection->variants;
        ob_planned_point base = {.point.workload = workload->name,
                                 .scenarios = selection->scenarios ? selection->scenarios
                                              : own->scenarios     ? own->scenarios
                                                                   : OB_ALL_SCENARIOS,
                                 .variants = narrowed ? own->variants : "*"};
        OB_TRY(ob_params_parse(workload, own->settings, &base.point.params));
        // Points that differ only in what the file decides are one point.
        for (const ob_param *param = workload->params; options->input.main && param->name; param++) {
            ob_value initial;
            if (param->from_input && ob_param_parse(param, param->initial, &initial) == OB_OK)
                (void)ob_params_set(&base.point.params, param->name, initial);
        }
        OB_TRY(add_combinations(points, &base, given, purpose));
    }
    return OB_OK;
}

static ob_status add_workload(ob_points *points, const ob_options *options, const ob_workload *workload,
                              ob_purpose purpose) {
    ob_given *given = NULL;
    ob_status status = ob_list_given(options, workload, &given);
    if (status == OB_OK)
        status = add_suite(points, options, workload, given, purpose);
    ob_given_free(&given);
    return status;
}

static ob_status check_file_option(const ob_workload *workload, const char *given, ob_file_option own) {
    if (given && !ob_same(given, own.name))
        return ob_fail(OB_BAD_INPUT, "%s takes no --%s", workload->name, given);
    return OB_OK;
}

static ob_status check_params_known(const ob_selection *selection, const ob_workload **workloads) {
    const char **known = NULL, *unknown = NULL;
    for (const ob_param *const *param = ob_common_params; *param; param++)
        arrput(known, (*param)->name);
    OB_EACH(workload, workloads) {
        for (const ob_param *param = (*workload)->params; param->name; param++)
            ob_list_include(&known, param->name);
    }
    for (int sweeps = 0; sweeps < 2; sweeps++) {
        const ob_pair *pairs = sweeps ? selection->sweep : selection->set;
        OB_EACH(pair, pairs) {
            unknown = unknown || ob_list_has(known, pair->name) ? unknown : pair->name;
        }
    }
    const ob_status status = unknown ? ob_unknown_among("parameter", unknown, known, arrlenu(known)) : OB_OK;
    arrfree(known);
    return status;
}

static ob_status choose_workloads(const ob_options *options, const ob_workload ***workloads) {
    const ob_workload **all = options->selection.workloads ? NULL : ob_known_workloads();
    OB_EXTEND(*workloads, all);
    OB_EACH(name, options->selection.workloads) {
        const ob_workload *workload = NULL;
        OB_TRY(ob_workload_named(*name, &workload));
        arrput(*workloads, workload);
    }
    if (arrlen(*workloads) == 1) {
        OB_TRY(check_file_option(**workloads, options->second_input, (**workloads)->second_input));
        OB_TRY(check_file_option(**workloads, options->second_output, (**workloads)->second_output));
    }
    OB_TRY(check_params_known(&options->selection, *workloads));
    if ((options->input.main || options->input.second) && arrlen(*workloads) != 1)
        return ob_fail(OB_BAD_INPUT, "an input file is for one workload; name it");
    return OB_OK;
}

// Texts become what the result file will hold, so that a resumed run knows its points again.
ob_status ob_plan_point(ob_parameter_point *point, ob_paths input, bool solving) {
    const ob_workload *workload = NULL;
    OB_TRY(ob_workload_named(point->workload, &workload));
    ob_problem problem;
    const ob_status status = ob_problem_plan(&problem, workload, &point->params, input, solving);
    point->params = problem.params;
    for (ob_setting *s = point->params.settings; s < point->params.settings + point->params.count; s++)
        if (s->value.kind == OB_TEXT)
            s->value.text = ob_as_recorded(s->value.text);
    ob_problem_close(&problem);
    return status;
}

// A setting may suit some of a suite's points and not others, as weights do shapes. Those others are dropped.
static ob_status keep_valid(ob_planned_point *candidates, ob_paths input, ob_purpose purpose,
                            ob_planned_point **points) {
    const char **dropped = NULL, *first_cause = NULL;
    ob_status first_failure = OB_BAD_INPUT;
    bool any_runs = false;
    OB_EACH(each, candidates) {
        const ob_text title =
            ob_format("%s %s", each->point.workload, ob_params_text(&each->point.params, " ").s);
        ob_mute_notes(purpose == OB_FOR_SEARCH || each > candidates);
        const ob_status status = ob_plan_point(&each->point, input, purpose == OB_FOR_SOLVE);
        any_runs |= status == OB_OK;
        if (status != OB_OK && !first_cause) {
            first_failure = status;
            first_cause = ob_intern(ob_message());
        }
        if (status != OB_OK && status != OB_TOO_BIG) {
            arrput(dropped, ob_intern(ob_format("%s: %s", title.s, ob_message()).s));
            continue;
        }
        each->refusal = status == OB_TOO_BIG ? ob_intern(ob_message()) : NULL;
        arrput(*points, *each);
        *each = (ob_planned_point){0};
    }
    ob_mute_notes(false);
    for (ptrdiff_t i = 0; any_runs && purpose != OB_FOR_SEARCH && i < arrlen(dropped); i++)
        ob_note("leaving out %s", dropped[i]);
    arrfree(dropped);
    return any_runs ? OB_OK
                    : ob_fail(first_failure, "%s", first_cause ? first_cause : "there is no point to run");
}

ob_status ob_list_points(const ob_options *options, ob_purpose purpose, ob_planned_point **points) {
    const ob_workload **workloads = NULL;
    ob_points candidates = {0};
    *points = NULL;
    ob_status status = choose_workloads(options, &workloads);
    if (status == OB_OK && options->cases_from)
        status = ob_add_repeated_points(options, &candidates);
    OB_EACH(workload, workloads) {
        if (status == OB_OK && !options->cases_from)
            status = add_workload(&candidates, options, *workload, purpose);
    }
    if (status == OB_OK)
        status = keep_valid(candidates.all, options->input, purpose, points);
    arrfree(workloads);
    ob_points_free(&candidates.all);
    shfree(candidates.by_key);
    return status;
}

int ob_points_threads(const ob_planned_point *points) {
    int most = 1;
    OB_EACH(threads, points->threads) {
        most = *threads > most ? *threads : most;
    }
    return most < ob_machine_threads() ? most : ob_machine_threads();
}
