// What one GPU thread does in a step, and the variant round each backend's launch.
#include "common.h"

#include <offbench/launch_gpu.h>

// Where all words change, a thread takes four with one 16-byte access, and the last takes the rest.
OB_INLINE void records_change_quad(uint32_t *words, int64_t count, int64_t work, int64_t i) {
    if (4 * i + 4 > count) {
        for (int64_t at = 4 * i; at < count; at++)
            records_change(words + at, 1, work);
        return;
    }
    ob_words4 quad = ((const ob_words4 *)words)[i];
    uint32_t own[4] = {quad.x, quad.y, quad.z, quad.w};
    records_change(own, 4, work);
    quad.x = own[0], quad.y = own[1], quad.z = own[2], quad.w = own[3];
    ((ob_words4 *)words)[i] = quad;
}

// Otherwise a thread takes one touched word, so that neighbours in a warp are neighbours in a record.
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
