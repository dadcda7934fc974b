// The stencil as its definition reads, one tap at a time. It shares no code with the variants.
#ifndef STENCIL_REFERENCE_H
#define STENCIL_REFERENCE_H

#include "kernel.h"

#include <offbench/status.h>

// Advances `grid` by `steps`, on the pool's threads. Allocates one more grid meanwhile.
ob_status stencil_reference(const stencil *s, float *grid, int64_t steps);

#endif
