#ifndef TASKS_CHECK_H
#define TASKS_CHECK_H

#include "adjacency.h"

// The colours that every strategy but `locked` must give.
size_t tasks_reference_bytes(size_t nodes);
ob_status tasks_reference(const tasks_problem *p, const tasks_adjacency *graph, uint16_t *colours);

// Tests every edge, and compares with `expected` unless that is NULL. `faults` counts the nodes at fault.
ob_status tasks_check(const tasks_adjacency *graph, const uint16_t *colours, const uint16_t *expected,
                      double *faults);

#endif
