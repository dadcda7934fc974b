// What one GPU thread does in a step, and the variant round each backend's launch.
#include "quads.h"

#include <offbench/launch_gpu.h>

// Unless all words change, a thread takes one touched word, so that neighbours in a warp are neighbours in a
// record.
OB_INLINE void records_change_word(uint32_t *words, int64_t pitch, int64_t fields, int64_t work, int64_t i) {
    uint32_t *place = words + i / fields * pitch + i % fields, word = *place;
    records_change(&word, 1, work);
    *place = word;
}

static ob_status launch_step(ob_run *run, records r, uint32_t *words);

ob_status records_launch_steps(ob_run *run, records_steps job) {
    for (int64_t step = 0; step < job.steps; step++)
        OB_TRY(launch_step(run, job.r, job.words));
    return OB_OK;
}

static ob_status plain(ob_run *run, int64_t steps) {
    run->passes += steps;
    return records_launch_steps(run, (records_steps){records_of(run), records_words(run), steps});
}

const ob_variant OB_VARIANTS[] = {{"plain", RECORDS_PLAIN, plain}, {0}};
