// The command line.
#ifndef OB_CLI_CLI_H
#define OB_CLI_CLI_H

#include "measure/options.h"

// Returns the exit code. `handler` is NULL but in the worker program.
int ob_cli_main(int argc, char **argv, ob_handler *handler);

typedef enum ob_command_bit {
    OB_LIST = 1,
    OB_DOCTOR = 2,
    OB_CHECK = 4,
    OB_RUN = 8,
    OB_SOLVE = 16,
    OB_NEW = 32,
    OB_REPORT = 64,
    OB_ADVISE = 128,
    OB_COMPARE = 256,
    OB_MERGE = 512,
    OB_PORT = 1024,
} ob_command_bit;

typedef struct ob_command {
    const char *name;
    ob_command_bit bit;
    const char *arguments, *summary;
    ob_status (*perform)(ob_options *options);
} ob_command;

// Fills `options`, whose argv[1] is the command's name. `*helped` says that it only printed the help.
ob_status ob_parse_options(const ob_command *command, ob_options *options, bool *helped);

ob_status ob_list_command(ob_options *options);
ob_status ob_doctor_command(ob_options *options);
ob_status ob_check_command(ob_options *options);
ob_status ob_run_command(ob_options *options);
ob_status ob_solve_command(ob_options *options);
ob_status ob_report_command(ob_options *options);
ob_status ob_advise_command(ob_options *options);
ob_status ob_compare_command(ob_options *options);
ob_status ob_merge_command(ob_options *options);
ob_status ob_port_command(ob_options *options);
ob_status ob_new_command(ob_options *options);

// What a command returns for exit code 4, which no status stands for.
#define OB_UNDECIDED OB_INEXACT

#endif
