// C files, and built functions, wherever the command line has a workload's name.
#ifndef OB_CLI_FUNCTIONS_H
#define OB_CLI_FUNCTIONS_H

#include "cli/cli.h"

// Adds the functions that the command is about to the workloads, and for the worker to the environment. Each
// C file is built, and its place in the selection is taken by its workload's name.
ob_status ob_take_functions(ob_options *options, ob_command_bit command);

// Of FILE.c or FILE.c:FUNCTION: the function, or NULL, and the digest that a study has for the file.
ob_status ob_identify_file(const char *word, const char **function, const char **digest);

// What `list` says of a function beyond its parameters. Nothing for another workload.
void ob_print_function(const ob_workload *workload);

#endif
