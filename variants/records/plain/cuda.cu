#include "gpu.h"

static __global__ void quad_kernel(uint32_t *words, int64_t count, int64_t work) {
    records_change_quad(words, count, work, ob_cuda_item());
}

static __global__ void word_kernel(const records r, uint32_t *words) {
    if (ob_cuda_item() < records_touched(&r))
        records_change_word(words, r.pitch, r.fields, r.work, ob_cuda_item());
}

static ob_status launch_step(ob_run *run, records r, uint32_t *words) {
    const int64_t touched = records_touched(&r);
    const unsigned blocks =
        ob_cuda_blocks(r.fields == r.pitch ? ob_pieces(touched, 4) : touched, RECORDS_TEAM);
    if (r.fields == r.pitch)
        quad_kernel<<<blocks, RECORDS_TEAM, 0, ob_cuda_stream(run->own_queue)>>>(words, touched, r.work);
    else
        word_kernel<<<blocks, RECORDS_TEAM, 0, ob_cuda_stream(run->own_queue)>>>(r, words);
    return ob_launched(run);
}
