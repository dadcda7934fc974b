#ifndef DEPOSIT_CHECK_H
#define DEPOSIT_CHECK_H

#include "kernel.h"

#include <offbench/workload.h>

// `scattered` says that the particles lie at random within their cells. The error is the largest of any node,
// for each particle in the cells that touch it.
ob_status deposit_check(const deposit *d, bool scattered, const ob_answer *answer, double *max_error);

#endif
