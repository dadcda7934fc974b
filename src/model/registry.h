// The workloads that this program knows.
#ifndef OB_MODEL_REGISTRY_H
#define OB_MODEL_REGISTRY_H

#include <offbench/workload.h>

// A list of those that were built in, and then those that were added.
const ob_workload **ob_known_workloads(void);

// The workload must last as long as the process. It hides an earlier one of the same name.
void ob_add_workload(const ob_workload *workload);

// NULL for an unknown name, such as that of another program's workload in a result file.
const ob_workload *ob_find_workload(const char *name);

// The same, but an unknown name is an error that suggests the nearest.
ob_status ob_workload_named(const char *name, const ob_workload **workload);

#endif
