#include "model/axes.h"

#include "model/containers.h"

static void add_own_axis(ob_axes *axes, const char *name) {
    ob_axis axis = {name, NULL};
    arrput(axis.params, name);
    arrput(axes->all, axis);
}

// The size is what an input file would decide; for a workload that reads none, its first count. A workload
// that is made at run time knows its sizes, and may have none.
ob_axes ob_list_axes(const ob_workload *workload) {
    ob_axes axes = {workload->name, NULL};
    ob_axis size = {"size", NULL};
    for (int any_count = 0; any_count < (workload->open ? 1 : 2); any_count++)
        for (const ob_param *p = workload->params; p->name; p++)
            if (p->kind == OB_COUNT && (any_count ? !size.params : p->from_input))
                arrput(size.params, p->name);
    arrput(axes.all, size);
    add_own_axis(&axes, "steps");
    if (workload->search.effort)
        add_own_axis(&axes, workload->search.effort);
    return axes;
}

void ob_axes_free(ob_axes *axes) {
    OB_EACH(axis, axes->all) {
        arrfree(axis->params);
    }
    arrfree(axes->all);
}

const ob_axis *ob_find_axis(const ob_axes *axes, const char *name) {
    const ob_axis *all = axes ? axes->all : NULL;
    OB_EACH(axis, all) {
        if (ob_same(axis->name, name))
            return axis;
    }
    return NULL;
}

bool ob_is_size(const ob_axis *axis) {
    return ob_same(axis->name, "size");
}

double ob_place_on(const ob_axis *axis, const ob_params *params) {
    const char **names = axis ? axis->params : NULL;
    double product = 1;
    OB_EACH(name, names) {
        product *= (double)ob_params_count(params, *name);
    }
    return product;
}

ob_text ob_place_text(const ob_axis *axis, const ob_params *params) {
    const char **names = axis ? axis->params : NULL;
    ob_text text = {""};
    OB_EACH(name, names) {
        ob_append(&text, "×", "%s", ob_grouped_text(ob_params_count(params, *name)).s);
    }
    return text;
}

ob_text ob_name_place(const ob_axis *axis, const char *values) {
    const bool one = arrlen(axis->params) == 1;
    return ob_format("%s%s%s", one ? axis->params[0] : "", one ? "=" : "", values);
}

ob_text ob_point_words(const ob_axes *axes, const ob_params *params, const char *always) {
    const ob_axis *all = axes ? axes->all : NULL;
    ob_text text = {""};
    OB_EACH(axis, all) {
        const bool is_least = !ob_is_size(axis) && ob_place_on(axis, params) <= ob_same(axis->name, "steps");
        if (axis->params && ob_params_find(params, axis->params[0]) &&
            (!is_least || ob_same(axis->name, always)))
            ob_append(&text, " and ", "%s", ob_name_place(axis, ob_place_text(axis, params).s).s);
    }
    return text;
}

ob_text ob_point_name(const ob_axes *axes, const ob_params *params, const char *always) {
    const ob_text words = ob_point_words(axes, params, always);
    return *words.s ? words : ob_params_text(params, " ");
}

ob_params ob_params_off_axes(const ob_params *params, const ob_axes *axes) {
    const ob_axis *all = axes ? axes->all : NULL;
    ob_params rest = *params;
    OB_EACH(axis, all) {
        rest = ob_params_without(&rest, axis);
    }
    return rest;
}

ob_params ob_params_without(const ob_params *params, const ob_axis *axis) {
    ob_params rest = *params;
    OB_EACH(name, axis->params) {
        ob_params_remove(&rest, *name);
    }
    return rest;
}

ob_params ob_params_with(const ob_params *params, const ob_axis *axis, int64_t value) {
    ob_params changed = *params;
    OB_EACH(name, axis->params) {
        (void)ob_params_set(&changed, *name, ob_count_value(value));
    }
    return changed;
}
