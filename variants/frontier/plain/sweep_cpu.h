#include "solve.h"

// Updates these voxels in sweep number `sweep`, from 1. Returns whether a key fell.
bool frontier_sweep(const ob_run *run, ob_range voxels, uint32_t sweep);
