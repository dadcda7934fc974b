// One study from several: the parts of a run, or one machine's CPU and another's GPU.
#ifndef OB_ANSWERS_MERGE_H
#define OB_ANSWERS_MERGE_H

#include "model/study.h"

// Moves what `part` has into `whole`, which starts zeroed; free the part afterwards. Refuses an unlike
// machine or build, and a second measurement of one of the suite's points: rounds of different runs are never
// pooled.
ob_status ob_merge_part(ob_study *whole, ob_study *part, const char *path);

// Fails, with their numbers, if shards are missing or were cut short. The context says so too.
ob_status ob_finish_merge(ob_study *whole);

// Replaces the study's GPU cases with those of `gpu`, and its verdicts with new ones. If the two share no
// point, they stay. Either way its estimates are then for that GPU. Fails if that leaves nothing to say of
// it.
ob_status ob_take_gpu_from(ob_study *study, const ob_study *gpu);

#endif
