// The tables that the build generates for each program (see offbench_add_program).
#ifndef OFFBENCH_REGISTRY_H
#define OFFBENCH_REGISTRY_H

#include <offbench/variant.h>

// The variants of one source file.
typedef struct ob_variant_file {
    const char *workload, *backend;
    const ob_variant *variants;
} ob_variant_file;

// Each ends with an empty entry. Only a program's worker has the variants.
extern const ob_workload *const ob_workloads[];
extern const ob_variant_file ob_variant_files[];

#endif
