// What `list` says of a function.
#include "cli/functions.h"

#include "function/choices.h"

static ob_text type_text(const ob_argument *a) {
    const char kind = a->members->kind;
    return a->is_record  ? ob_format("struct of %zu bytes", a->bytes)
           : kind == 'b' ? ob_format("bool")
                         : ob_format("%s%zu",
                                     kind == 'f'   ? "float"
                                     : kind == 'i' ? "int"
                                                   : "uint",
                                     8 * a->bytes);
}

// At sizes that are unlike each other, and as far as the other integers are given.
static const char *copies_text(const ob_function *f, int argument) {
    int64_t values[OB_FUNCTION_PARAMETERS];
    for (int i = 0; i < f->description->argument_count; i++)
        if (!f->given[i] || ob_parse_count("", f->given[i], &values[i]) != OB_OK)
            values[i] = 7 + 4 * i;
    const ob_scope scope = {f->integers, values, f->description->argument_count};
    return ob_is_overwritten(f, argument, &scope)        ? "out, since it is overwritten whole"
           : f->description->arguments[argument].written ? "in and out"
                                                         : "in";
}

static void print_choices(const ob_function *f, bool for_gpu) {
    ob_choices choices;
    if (!ob_recall_longest(f, for_gpu, &choices))
        return;
    ob_print_line("  Tuning chose, for %s:", choices.occasion);
    for (int loop = 0; loop < f->description->loop_count; loop++)
        ob_print_line("    %s (%.0f%% of the time)",
                      ob_choice_text(f->description, loop, for_gpu, choices.of[loop]),
                      100 * choices.of[loop].share);
}

void ob_print_function(const ob_workload *workload) {
    const ob_function *f = ob_function_of(workload);
    const ob_description *d = f ? f->description : NULL;
    if (!d)
        return;
    for (int i = 0; i < d->argument_count; i++) {
        const ob_argument *a = &d->arguments[i];
        ob_text shape = ob_format("%s", a->name);
        for (int axis = 0; axis < a->rank; axis++)
            ob_append(&shape, "", "[%s]",
                      ob_extent_of(f, i, axis) ? ob_extent_of(f, i, axis) : "needs --extent");
        if (a->rank)
            ob_print_line("  %-23s %s, copied %s%s", shape.s, type_text(a).s, copies_text(f, i),
                          a->indexes ? "; holds indices or bounds" : "");
    }
    if (d->result.bytes)
        ob_print_line("  %-23s %s, returned", "result", type_text(&d->result).s);
    ob_print_line("  Input is %s. A step is %s.",
                  d->has_fill ? ob_format("made by %s_fill", d->name).s : "random",
                  f->steps < 0 ? "one call" : "counted by the function");
    ob_end_line();
    for (const ob_loop_summary *loop = d->loops; loop < d->loops + d->loop_count; loop++) {
        ob_print_line("  %-23s a parallel loop %s", loop->where, loop->words);
        for (int gpu = 0; gpu < 2; gpu++)
            for (int way = 0; way < OB_MOST_WAYS && loop->ways[gpu][way]; way++)
                ob_print_line("    %-21s %s: %s",
                              way   ? ""
                              : gpu ? "on a GPU"
                                    : "on a CPU",
                              way ? "tuned may take" : "plain", loop->ways[gpu][way]);
    }
    print_choices(f, false);
    print_choices(f, true);
    if (*d->resident)
        ob_print_line("  `resident` makes one launch of the serial loop at %s.", d->resident);
    if (d->streamed_size)
        ob_print_line("  `streamed` cuts its arrays along %s, and overlaps their copies with the work.",
                      d->streamed_size);
    if (*d->serial)
        ob_print_line("  A GPU runs the serial statements at %s on one thread.", d->serial);
    if (d->unfusable)
        ob_print_line("  No multiply-add is fused, since that could change what %s decides.", d->unfusable);
    ob_end_line();
}
