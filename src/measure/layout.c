// What a search may vary, and the sizes that it scans.
#include "measure/probes.h"

#include <math.h>

// Beyond a workload's largest size come this many more, each with about four times the data.
enum { FURTHER_SIZES = 2 };

static void list_free_axes(ob_search_state *s, const ob_axes *axes) {
    const ob_options *options = s->queue->job->options;
    OB_EACH(axis, axes->all) {
        ob_axis free_axis = {axis->name, NULL};
        OB_EACH(name, axis->params) {
            if (!ob_pair_text(options->selection.set, *name) && !(options->input.main && ob_is_size(axis)))
                arrput(free_axis.params, *name);
        }
        if (free_axis.params)
            arrput(s->free_axes.all, free_axis);
    }
}

// One that the workload refuses, or that can't fit, is left out.
static void add_size(ob_search_state *s, const ob_axis *size, int64_t side) {
    ob_parameter_point point = {s->base->point.workload, ob_params_with(&s->base->point.params, size, side)};
    size_t i = 0;
    while (i < arrlenu(s->sizes) && ob_params_count(&s->sizes[i], size->params[0]) < side)
        i++;
    if (side > 0 && (i == arrlenu(s->sizes) || ob_params_count(&s->sizes[i], size->params[0]) != side) &&
        ob_plan_point(&point, (ob_paths){0}, false) == OB_OK)
        arrins(s->sizes, i, point.params);
}

static void list_sizes(ob_search_state *s, const ob_axis *size, const ob_workload *workload) {
    const ob_search *own = &workload->search;
    for (int i = 0; i < (s->full || !own->quick_sizes ? OB_MAX_SIZES : own->quick_sizes); i++)
        add_size(s, size, own->sizes[i]);
    for (const ob_point *p = s->full ? workload->full : workload->quick; !*own->sizes && p->settings; p++) {
        ob_params params;
        if (ob_params_parse(workload, p->settings, &params) == OB_OK)
            add_size(s, size, ob_params_count(&params, size->params[0]));
    }
    s->usual_sizes = arrlenu(s->sizes);
    for (int i = 0; i < OB_MAX_SIZES; i++)
        add_size(s, size, own->sizes[i]);
    for (int i = 0; i < FURTHER_SIZES && s->sizes; i++) {
        const double side = (double)ob_params_count(&arrlast(s->sizes), size->params[0]);
        add_size(s, size,
                 (int64_t)fmin(side * (arrlen(size->params) == 1   ? 4
                                       : arrlen(size->params) == 2 ? 2
                                                                   : 1.5),
                               1e18));
    }
}

void ob_lay_out_search(ob_search_state *s, const ob_workload *workload) {
    list_free_axes(s, ob_axes_of(s->queue->study, workload->name));
    const ob_axis *size = ob_find_axis(&s->free_axes, "size");
    ob_mute_notes(true);
    if (size)
        list_sizes(s, size, workload);
    ob_mute_notes(false);
    if (!s->sizes)
        arrput(s->sizes, s->base->point.params);
    s->usual_sizes = s->usual_sizes ? s->usual_sizes : 1;
    const unsigned scenarios = s->base->scenarios;
    s->leading = scenarios & OB_ROUND_TRIP ? OB_ROUND_TRIP : (ob_scenario)(scenarios & -scenarios);
}

void ob_search_state_free(ob_search_state *s) {
    ob_axes_free(&s->free_axes);
    arrfree(s->sizes);
    shfree(s->tried);
    shfree(s->untimable);
    ob_loads_free(&s->loads);
}
