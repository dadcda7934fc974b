// Functions in the worker.
#ifndef OB_WORKER_FUNCTIONS_H
#define OB_WORKER_FUNCTIONS_H

#include <offbench/status.h>

// Adds the functions that the command has put in the environment.
ob_status ob_inherit_functions(void);

// Adds the variants of those functions that don't have them yet.
void ob_add_function_variants(void);

#endif
