#ifndef STENCIL_CHECK_H
#define STENCIL_CHECK_H

#include "kernel.h"

#include <offbench/workload.h>

// Bit for bit, all NaNs counting as equal; or, for a variant that reorders the sums, within what rounding
// can explain in that cell.
ob_status stencil_check(const stencil *s, const ob_answer *answer, double *max_error);

#endif
