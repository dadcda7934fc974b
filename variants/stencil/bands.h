// The fused CPU pass: several steps while the data is in cache.
#ifndef STENCIL_BANDS_H
#define STENCIL_BANDS_H

#include "common.h"

// Gives each thread its scratch.
ob_status stencil_bands_prepare(ob_run *run);

// How many passes `steps` take.
int64_t stencil_bands_passes(const ob_run *run, int64_t steps);

// One thread's share of pass number `pass`. All threads finish a pass before any starts the next.
void stencil_bands_pass(const ob_run *run, int64_t steps, int64_t pass, int thread);

#endif
