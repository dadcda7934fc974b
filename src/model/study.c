#include "model/study.h"

#include "model/registry.h"

#include <stdlib.h>

ob_contest *ob_find_contest(const ob_study *study, const ob_parameter_point *point, ob_scenario scenario) {
    const ptrdiff_t place = ob_look_up(study->by_key, ob_contest_key(point, scenario).s);
    return place < 0 ? NULL : study->contests[place];
}

ob_contest *ob_open_contest(ob_study *study, const ob_parameter_point *point, ob_scenario scenario) {
    ob_contest *contest = ob_find_contest(study, point, scenario);
    if (contest)
        return contest;
    contest = ob_allocate(sizeof *contest);
    *contest = (ob_contest){*point, scenario, ob_intern(ob_contest_key(point, scenario).s)};
    (void)ob_place_in(&study->by_key, contest->key);
    arrput(study->contests, contest);
    return contest;
}

const ob_axes *ob_axes_of(const ob_study *study, const char *workload) {
    OB_EACH(axes, study->context.axes) {
        if (ob_same(axes->workload, workload))
            return axes;
    }
    return NULL;
}

void ob_note_axes(ob_study *study, const char *workload) {
    if (!ob_axes_of(study, workload) && ob_find_workload(workload))
        arrput(study->context.axes, ob_list_axes(ob_find_workload(workload)));
}

const ob_listing *ob_listing_of(const ob_study *study, const char *workload) {
    OB_EACH(listing, study->context.functions) {
        if (ob_same(listing->workload, workload))
            return listing;
    }
    return NULL;
}

ob_spent *ob_spent_on(ob_study *study, const char *workload) {
    OB_EACH(spent, study->context.spent) {
        if (ob_same(spent->workload, workload))
            return spent;
    }
    arrput(study->context.spent, (ob_spent){workload});
    return &arrlast(study->context.spent);
}

ob_drawing *ob_find_drawing(const ob_study *study, const char *workload) {
    OB_EACH(drawing, study->drawings) {
        if (ob_same(drawing->workload, workload))
            return drawing;
    }
    return NULL;
}

// A run that selects no variant for the GPU doesn't open it.
static bool looked_for_gpu(const ob_context *context) {
    bool looked = context->machine.gpu.name != NULL;
    OB_EACH(backend, context->machine.backends) {
        looked |= backend->for_gpu && ob_selects_backend(&context->selection, backend->name);
    }
    return looked;
}

const char *ob_unlike_machines(const ob_context *a, const ob_context *b) {
    return !ob_cpus_equal(&a->machine.cpu, &b->machine.cpu) ? "CPU"
           : looked_for_gpu(a) && looked_for_gpu(b) && !ob_gpus_equal(&a->machine.gpu, &b->machine.gpu)
               ? "GPU"
           : a->threads != b->threads ? "number of threads"
                                      : NULL;
}

void ob_break_evens_free(ob_break_even **list) {
    OB_EACH(each, *list) {
        arrfree(each->crossings);
    }
    arrfree(*list);
}

void ob_context_free(ob_context *context) {
    ob_machine_free(&context->machine);
    ob_selection_free(&context->selection);
    OB_EACH(axes, context->axes) {
        ob_axes_free(axes);
    }
    arrfree(context->axes);
    OB_EACH(listing, context->functions) {
        ob_listing_free(listing);
    }
    arrfree(context->functions);
    arrfree(context->environment);
    arrfree(context->input_digests);
    arrfree(context->spent);
    arrfree(context->parts);
    arrfree(context->missing_shards);
    *context = (ob_context){0};
}

void ob_study_free(ob_study *study) {
    ob_context_free(&study->context);
    OB_EACH(contest, study->contests) {
        ob_contest_clear(*contest);
        free(*contest);
    }
    OB_EACH(drawing, study->drawings) {
        arrfree(drawing->rows);
    }
    arrfree(study->contests);
    shfree(study->by_key);
    arrfree(study->drawings);
    arrfree(study->peers);
}
