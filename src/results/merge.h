// One run's results from several: the parts of a run, or one machine's CPU and another's GPU.
#ifndef OB_RESULTS_MERGE_H
#define OB_RESULTS_MERGE_H

#include "results/results.h"

// Adds `part` to `whole`, which starts zeroed. Refuses an unlike machine or build, and a second measurement
// of one of the suite's points: samples of different runs are never pooled.
ob_status ob_merge_part(ob_results *whole, const ob_results *part, const char *path);

// Fails, with their numbers, if shards are missing or were cut short. The context says so too.
ob_status ob_finish_merge(ob_results *whole);

// The CPU cases of `cpu` and the GPU cases of `gpu`, with new verdicts at the points that both have.
// Free `combined` whatever comes back.
ob_status ob_combine(const ob_results *cpu, const ob_results *gpu, ob_results *combined);

#endif
