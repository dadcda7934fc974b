// The workload that a signature describes: its parameters, and its plan at one point.
#include "formats/dtype.h"
#include "function/function.h"
#include "host/text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// The reference's copies of the data that are alive at once. See reference.c.
enum { CHECKER_COPIES = 8 };

const char *ob_extent_of(const ob_function *f, int argument, int dimension) {
    const char *own = f->description->arguments[argument].extents[dimension];
    return own ? own : f->given[argument];
}

ob_scope ob_problem_scope(const ob_function_problem *p, int64_t values[OB_FUNCTION_PARAMETERS]) {
    const ob_function *f = p->function;
    for (int i = 0; i < f->description->argument_count; i++)
        values[i] = i == f->steps ? p->steps : p->values[i].count;
    return (ob_scope){f->integers, values, f->description->argument_count};
}

int64_t ob_bind_arguments(const ob_function_problem *p, void *const *buffers, int64_t steps,
                          ob_arguments *arguments) {
    const ob_function *f = p->function;
    for (int i = 0; i < f->description->argument_count; i++) {
        const ob_argument *a = &f->description->arguments[i];
        arguments->pointers[i] = a->rank ? buffers[f->buffers[i]] : &arguments->scalars[i];
        if (!a->rank) // `plan` has seen that it fits
            (void)ob_dtype_store(ob_argument_type(a),
                                 i == f->steps    ? steps
                                 : f->integers[i] ? (long double)p->values[i].count
                                                  : p->values[i].real,
                                 &arguments->scalars[i]);
    }
    return f->steps < 0 ? steps : 1;
}

static void open_problem(const ob_workload *workload, void *problem) {
    ((ob_function_problem *)problem)->function = (ob_function *)workload;
}

static void close_problem(void *problem) {
    ob_function_problem *p = problem;
    for (int i = 0; i < OB_FUNCTION_PARAMETERS; i++)
        free(p->loaded[i].values);
    ob_forget_expectation(p);
}

// A function that counts in int is taken to index in it too.
static ob_status check_integers(const ob_function_problem *p, const ob_scope *scope, size_t *most_elements) {
    const ob_function *f = p->function;
    for (int i = 0; i < scope->count; i++) {
        const ob_dtype type = ob_argument_type(&f->description->arguments[i]);
        uint64_t stored = 0;
        if (ob_is_size_argument(f, i) && scope->values[i] == OB_SIZE_FROM_INPUT)
            return ob_fail(OB_BAD_INPUT, "give the size with --set %s=N", f->names[i]);
        if (f->integers[i] && !ob_dtype_store(type, scope->values[i], &stored))
            return ob_fail(OB_BAD_INPUT, "%s=%" PRId64 " %s", f->names[i], scope->values[i],
                           ob_dtype_misfit(type).s);
        if (ob_is_size_argument(f, i) && type.bytes <= sizeof(int))
            *most_elements = INT32_MAX;
    }
    OB_EACH(requirement, f->requirements) {
        int64_t holds = 0;
        OB_TRY(ob_evaluate(*requirement, scope, &holds));
        if (!holds)
            return ob_fail(OB_BAD_INPUT, "--require '%s' rules it out", *requirement);
    }
    return OB_OK;
}

static ob_status find_shape(ob_function_problem *p, int argument, const ob_scope *scope,
                            size_t most_elements) {
    const ob_argument *a = &p->function->description->arguments[argument];
    ob_ndarray *shape = &p->shapes[argument];
    *shape = (ob_ndarray){ob_argument_type(a), a->rank};
    for (int d = 0; d < a->rank; d++) {
        int64_t extent = 0;
        OB_TRY(ob_evaluate(ob_extent_of(p->function, argument, d), scope, &extent));
        if (extent < 0)
            return ob_fail(OB_BAD_INPUT, "an extent of %s, %s, is negative", a->name,
                           ob_extent_of(p->function, argument, d));
        shape->shape[d] = (size_t)extent;
    }
    const size_t count = ob_ndarray_count(shape);
    p->bytes[argument] = ob_size_mul(count, a->bytes);
    if (a->rank == 1 && count > most_elements)
        return ob_fail(OB_TOO_BIG, "%s would have more elements than an int can count", a->name);
    return OB_OK;
}

bool ob_is_overwritten(const ob_function *f, int argument, const ob_scope *scope) {
    const ob_argument *a = &f->description->arguments[argument];
    int64_t written = 0, extent = 0;
    if (!a->overwritten || ob_evaluate(a->overwritten, scope, &written) != OB_OK)
        return false;
    for (int d = 0; d < a->rank; d++) {
        if (!ob_extent_of(f, argument, d) ||
            ob_evaluate(ob_extent_of(f, argument, d), scope, &extent) != OB_OK)
            return false;
        written = extent > 0 ? written / extent : 0;
    }
    return written >= 1;
}

static ob_status plan(void *problem, ob_plan *plan) {
    ob_function_problem *p = problem;
    const ob_function *f = p->function;
    const ob_description *d = f->description;
    int64_t values[OB_FUNCTION_PARAMETERS];
    size_t most_elements = SIZE_MAX, all_bytes = 0;
    p->steps = plan->steps;
    const ob_scope scope = ob_problem_scope(p, values);
    OB_TRY(check_integers(p, &scope, &most_elements));
    for (int i = 0; i < d->argument_count; i++) {
        const ob_argument *a = &d->arguments[i];
        if (!a->rank)
            continue;
        OB_TRY(find_shape(p, i, &scope, most_elements));
        if (p->loaded[i].rank)
            OB_TRY(ob_check_loaded(p, i));
        plan->buffers[f->buffers[i]] = (ob_buffer){a->name, p->bytes[i], a->written ? OB_STATE : OB_INPUT,
                                                   a->written ? OB_OUT_AT_END | OB_OUT_EACH_STEP : 0,
                                                   ob_is_overwritten(f, i, &scope) ? p->bytes[i] : 0};
        all_bytes = ob_size_add(all_bytes, p->bytes[i]);
        plan->reference_bytes = ob_size_add(plan->reference_bytes, a->written ? p->bytes[i] : 0);
        plan->step_items = fmax(plan->step_items, (double)ob_ndarray_count(&p->shapes[i]));
    }
    // The host has this already, so no scenario copies it back.
    if (f->result_buffer >= 0)
        plan->buffers[f->result_buffer] = (ob_buffer){"result", d->result.bytes, OB_OUTPUT};
    plan->checker_bytes =
        ob_size_add(ob_size_mul(plan->reference_bytes, CHECKER_COPIES), ob_size_mul(all_bytes, 2));
    plan->reference_bytes = ob_size_add(plan->reference_bytes, sizeof(uint64_t) * OB_MAX_BUFFERS);
    plan->item = "element";
    plan->float64 = d->float64;
    return OB_OK;
}

static ob_status can_save(ob_paths paths) {
    return ob_npz_can_write(paths.main);
}

static ob_status find_sizes(ob_function *f) {
    const ob_description *d = f->description;
    const ob_scope scope = {f->integers, NULL, d->argument_count};
    int buffers = 0;
    f->steps = -1;
    for (int i = 0; i < d->argument_count; i++) {
        f->steps = ob_same(f->integers[i], "steps") ? i : f->steps;
        f->buffers[i] = d->arguments[i].rank ? buffers++ : -1;
        for (int axis = 0; axis < d->arguments[i].rank; axis++) {
            uint64_t names = 0;
            if (ob_extent_of(f, i, axis))
                OB_TRY(ob_names_in(ob_extent_of(f, i, axis), &scope, &names));
            f->sizes |= names;
        }
    }
    if (f->steps >= 0)
        f->sizes &= ~(UINT64_C(1) << f->steps);
    f->result_buffer = d->result.bytes ? buffers : -1;
    return OB_OK;
}

static ob_param param_for(const ob_function *f, int i) {
    static const char *const from_input[] = {"auto", NULL};
    const ob_argument *a = &f->description->arguments[i];
    const bool is_size = ob_is_size_argument(f, i), scaled = is_size && !f->given[i];
    const double most = f->integers[i] ? 0x1p63 : a->bytes == sizeof(float) ? FLT_MAX : DBL_MAX;
    return (ob_param){
        .name = f->names[i],
        .kind = f->integers[i] ? OB_COUNT : OB_REAL,
        .offset = offsetof(ob_function_problem, values) + (size_t)i * sizeof(int64_t),
        .initial = f->given[i] ? f->given[i]
                   : scaled    ? *from_input
                               : "0",
        .help = scaled        ? "a size, which the search scales and --input or --set fixes"
                : is_size     ? "a size"
                : f->given[i] ? "a parameter"
                              : "a parameter, which must be --set",
        .low = is_size ? 0 : -most,
        .high = most,
        .choices = scaled ? from_input : NULL,
        .from_input = scaled,
    };
}

ob_status ob_make_workload(ob_function *f) {
    OB_TRY(find_sizes(f));
    for (int i = 0, count = 0; i < f->description->argument_count; i++)
        if (f->names[i] && i != f->steps)
            f->params[count++] = param_for(f, i);
    f->workload = (ob_workload){
        .name = f->workload.name,
        .summary =
            ob_intern(ob_format("the function %s of %s", f->description->name, f->description->file).s),
        .params = f->params,
        .problem_bytes = sizeof(ob_function_problem),
        .awkward = f->awkward,
        .quick = f->quick,
        .full = f->full,
        .load = ob_function_load,
        .plan = plan,
        .fill = ob_function_fill,
        .reference = ob_function_reference,
        .check = ob_function_check,
        .figure_name = "tolerance",
        .figure = ob_function_tolerance,
        .can_save = can_save,
        .save = ob_function_save,
        .close = close_problem,
        .proves = ob_function_proves,
        .open = open_problem,
    };
    f->counted.side = f->counted.work = f->counted.growth = 1;
    ob_choose_sizes(f);
    return OB_OK;
}
