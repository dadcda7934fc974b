// What `reference` leaves in a function's problem for the checks.
#ifndef OB_FUNCTION_EXPECTATION_H
#define OB_FUNCTION_EXPECTATION_H

#include "function/function.h"
#include "function/tolerance.h"

typedef struct ob_expectation {
    ob_bound *bounds;               // a list, with one for each member of what the function writes
    size_t offsets[OB_MAX_BUFFERS]; // of each such array in the reference
    const char *conflict;           // as in ob_findings
} ob_expectation;

// Gives the problem a new expectation, whose bounds allow nothing yet.
void ob_list_bounds(ob_function_problem *problem);

// Of the bound's array; NULL for the value returned.
const size_t *ob_shape_of(const ob_function_problem *problem, const ob_bound *bound);

#endif
