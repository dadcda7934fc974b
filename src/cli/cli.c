// Finds the subcommand, and turns its status into the exit code.
#include "cli/cli.h"

#include "build_info.h"
#include "cli/functions.h"
#include "host/machine.h"
#include "measure/session.h"

#include <stdio.h>

static const ob_command commands[] = {
    {"list", OB_LIST, "[WORKLOAD...]", "Workloads, parameters and variants, and why any is unavailable.",
     ob_list_command},
    {"doctor", OB_DOCTOR, NULL, "What works on this machine, its ceilings, and how to mend what doesn't.",
     ob_doctor_command},
    {"check", OB_CHECK, "[WORKLOAD...]", "Correctness alone, on awkward sizes.", ob_check_command},
    {"run", OB_RUN, "[WORKLOAD...]", "Check and time the variants, and find where the GPU wins.",
     ob_run_command},
    {"solve", OB_SOLVE, "WORKLOAD --output FILE", "Compute once, check, and write the answer.",
     ob_solve_command},
    {"port", OB_PORT, "FILE.c RESULTS.json --out FILE",
     "Write a function's winning variant as source to keep.", ob_port_command},
    {"report", OB_REPORT, "FILE.json...", "One HTML page of plots.", ob_report_command},
    {"advise", OB_ADVISE, "FILE.json [WORKLOAD]",
     "A run's answers; or a workload's verdict for the parameters given with --set.", ob_advise_command},
    {"compare", OB_COMPARE, "OLD.json NEW.json", "Fail if a case got slower, failed or vanished.",
     ob_compare_command},
    {"merge", OB_MERGE, "FILE.json... --out FILE.json", "Join the parts of a run.", ob_merge_command},
    {"new", OB_NEW, "NAME", "A CMake project for a workload that no C function can express.", ob_new_command},
};
enum { COMMANDS = sizeof commands / sizeof *commands };

static void print_usage(FILE *file, const char *program) {
    (void)fprintf(
        file,
        "Is the GPU worth it for this computation, copies included?\n\nUsage: %s COMMAND [OPTION...]\n\n",
        program);
    for (int i = 0; i < COMMANDS; i++)
        (void)fprintf(file, "  %-9s%s\n", commands[i].name, commands[i].summary);
    (void)fprintf(file,
                  "\nA WORKLOAD is one that `list` names, or your own function with OpenMP on it: FILE.c or\n"
                  "FILE.c:FUNCTION. `%s COMMAND --help` lists a command's options.\n",
                  program);
}

static ob_status dispatch(ob_options *options) {
    const char *program = ob_base_name(options->argv[0]), *name = options->argc > 1 ? options->argv[1] : "";
    if (strcmp(name, "--version") == 0) {
        printf("offbench %s (%s)\n", OB_VERSION, ob_commit);
        return OB_OK;
    }
    if (!*name || strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_usage(*name ? stdout : stderr, program);
        return *name ? OB_OK : ob_fail(OB_BAD_INPUT, "name a command");
    }
    const char *names[COMMANDS + 1] = {NULL};
    for (int i = 0; i < COMMANDS; i++)
        names[i] = commands[i].name;
    int index = 0;
    bool helped = false;
    OB_TRY(ob_choose("command", name, names, &index));
    OB_TRY(ob_parse_options(&commands[index], options, &helped));
    if (helped)
        return OB_OK;
    OB_TRY(ob_machine_open());
    if (commands[index].bit != OB_PORT) // which first reads from the results what to build
        OB_TRY(ob_take_functions(options, commands[index].bit));
    // The worker program has the whole command line too, and keeps argv[0] for its messages.
    if (options->in_process && !options->handler)
        return ob_become_worker(options, options->argv);
    return commands[index].perform(options);
}

int ob_cli_main(int argc, char **argv, ob_handler *handler) {
    ob_options options = {.argc = argc, .argv = argv, .handler = handler};
    ob_status status = dispatch(&options);
    ob_selection_free(&options.selection);
    ob_study_free(&options.repeated);
    arrfree(options.arguments);
    arrfree(options.required_backends);
    arrfree(options.function_options);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == OB_OK)
        status = ob_fail(OB_FAILED, "can't write to standard output");
    if (status == OB_OK)
        return 0;
    ob_note("%s", ob_message());
    return status == OB_UNDECIDED                                                   ? 4
           : status == OB_UNAVAILABLE                                               ? 3
           : status == OB_BAD_INPUT || status == OB_TOO_BIG || status == OB_SKIPPED ? 2
                                                                                    : 1;
}
