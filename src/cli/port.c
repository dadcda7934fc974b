// offbench port
#include "cli/cli.h"

#include "answers/porting.h"
#include "cli/functions.h"
#include "cli/output.h"
#include "codec/result_file.h"
#include "function/function.h"
#include "model/registry.h"

#include <offbench/file.h>

static ob_status choose_backend(const ob_options *o, const char **backend) {
    static const char *const names[] = {"omp-target", "cuda", "omp", NULL};
    const bool as_cuda = ob_has_extension(o->out, ".cu");
    int index = 0;
    if (o->backend)
        OB_TRY(ob_choose("backend", o->backend, names, &index));
    if (!as_cuda && !ob_has_extension(o->out, ".c"))
        return ob_fail(OB_BAD_INPUT, "%s: a port's name ends in .c, or in .cu for cuda", o->out);
    if (o->backend && as_cuda != ob_same(o->backend, "cuda"))
        return ob_fail(OB_BAD_INPUT, "%s: the name of a port for %s ends in %s", o->out, o->backend,
                       as_cuda ? ".c" : ".cu");
    *backend = as_cuda ? "cuda" : o->backend;
    return OB_OK;
}

// The one that was measured from this very file.
static ob_status find_listing(const ob_options *o, const ob_study *study, const ob_listing **found) {
    const char *word = o->arguments[0], *results = o->arguments[1], *function = NULL, *digest = NULL;
    const ob_listing *renamed = NULL;
    OB_TRY(ob_identify_file(word, &function, &digest));
    OB_EACH(listing, study->context.functions) {
        if (function && !ob_same(function, listing->function))
            continue;
        if (ob_same(digest, listing->digest) && *found)
            return ob_fail(OB_BAD_INPUT, "%s has several functions of that file; name one, as in %s:%s",
                           results, word, listing->function);
        *found = ob_same(digest, listing->digest) ? listing : *found;
        renamed = strncmp(ob_base_name(word), listing->file, strlen(listing->file)) == 0 ? listing : renamed;
    }
    if (!*found)
        return ob_fail(OB_BAD_INPUT,
                       renamed ? "%s has changed since %s was measured; run it again"
                               : "%s isn't among the functions that %s measured; give the result file of "
                                 "`offbench run` on it",
                       word, results);
    return OB_OK;
}

static void add_option(ob_options *o, const char *name, const char *text) {
    arrput(o->function_options, ((ob_pair){ob_intern(name), ob_intern(text)}));
}

// Those of the command line come later, and so prevail.
static void repeat_options(ob_options *o, const ob_listing *listing) {
    OB_EACH(option, listing->options) {
        const ob_text name = ob_format("%.*s", (int)strcspn(*option, " "), *option);
        const bool known = ob_same(name.s, "--extent") || ob_same(name.s, "--require") ||
                           ob_same(name.s, "--tolerance") || ob_same(name.s, "-D");
        if (known && strchr(*option, ' '))
            arrins(o->function_options, 0, ((ob_pair){ob_intern(name.s), strchr(*option, ' ') + 1}));
    }
}

// The sizes that the search scaled are left to the check, which tries awkward ones.
static void repeat_parameters(ob_options *o, const ob_study *study, const ob_parameter_point *point) {
    const ob_axis *size = ob_find_axis(ob_axes_of(study, point->workload), "size");
    for (const ob_setting *s = point->params.settings; s < point->params.settings + point->params.count;
         s++) {
        bool left = ob_same(s->name, "steps") || ob_same(s->name, "input") ||
                    (size && ob_list_has(size->params, s->name));
        OB_EACH(given, o->selection.set) {
            left |= ob_same(given->name, s->name);
        }
        if (!left)
            ob_set_pair(&o->selection.set, s->name, ob_intern(ob_value_text(s->value).s));
    }
}

static void order_port(ob_options *o, const ob_study *study, const ob_port_plan *plan) {
    const int multiprocessors = study->context.machine.gpu.multiprocessors;
    add_option(o, "--port", plan->backend);
    add_option(o, "--port-file", o->out);
    add_option(o, "--preface", plan->words);
    if (plan->condition)
        add_option(o, "--when", plan->condition);
    if (multiprocessors > 0)
        add_option(o, "--multiprocessors", ob_format("%d", multiprocessors).s);
    if (plan->chosen)
        add_option(o, "--strategy", ob_strategy_of(&plan->chosen->candidate));
    const char **choices = plan->chosen ? plan->chosen->findings.choices : NULL;
    OB_EACH(choice, choices) {
        add_option(o, "--choice", *choice);
    }
}

static ob_status check_and_write(ob_options *o, const ob_port_plan *plan) {
    OB_TRY(ob_take_functions(o, OB_PORT));
    OB_TRY(ob_check_outputs(o));
    const char *text = ob_function_of(ob_find_workload(o->selection.workloads[0]))->ported;
    arrput(o->selection.variants, "*/port*");
    o->selection.scenarios = OB_ROUND_TRIP;
    o->selection.memories = 1U << OB_PAGEABLE_MEMORY;
    ob_set_pair(&o->selection.set, "copy", "direct");
    const ob_status status = ob_check_command(o);
    if (status != OB_OK)
        return ob_fail(status, "%s wasn't written, since the port didn't pass the check: %s", o->out,
                       ob_intern(ob_message()));
    OB_TRY(ob_set_aside(o->out));
    OB_TRY(ob_file_write(o->out, text, strlen(text)));
    ob_print_line("Wrote %s, for %s. Its first comment says how to build it.", o->out, plan->backend);
    ob_print_line("%s", plan->words);
    return OB_OK;
}

static ob_status port(ob_options *o, ob_study *study) {
    const ob_listing *listing = NULL;
    const char *backend = NULL;
    ob_port_plan plan;
    if (arrlen(o->arguments) != 2 || !o->out)
        return ob_fail(OB_BAD_INPUT, "`port` takes a C file, the result file of a run of it, and --out FILE");
    OB_TRY(ob_study_read(o->arguments[1], study));
    OB_TRY(find_listing(o, study, &listing));
    OB_TRY(ob_check_outputs(o));
    OB_TRY(choose_backend(o, &backend));
    OB_TRY(ob_plan_port(study, listing->workload, backend, listing->takes_steps, &plan));
    (void)arrpop(o->arguments);
    (void)arrpop(o->selection.workloads);
    if (ob_has_extension(o->arguments[0], ".c"))
        o->arguments[0] = ob_intern(ob_format("%s:%s", o->arguments[0], listing->function).s);
    repeat_options(o, listing);
    repeat_parameters(o, study, &plan.contest->point);
    order_port(o, study, &plan);
    return check_and_write(o, &plan);
}

ob_status ob_port_command(ob_options *options) {
    ob_study study = {0};
    const ob_status status = port(options, &study);
    ob_study_free(&study);
    return status;
}
