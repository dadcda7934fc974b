// For translated code as a variant on pthreads, omp-target or cuda.
#ifndef OB_FUNCTION_VARIANT_H
#define OB_FUNCTION_VARIANT_H

#include "function/interface/resident.h"
#include "function/interface/translated.h"
#include "function/interface/ways.h"

#include <offbench/stage.h>

OB_EXPORT ob_status ob_prepare(ob_run *run, void **scratch) {
    return ob_stage_prepare(run, scratch);
}

static inline void ob_require(ob_status status) {
    if (status != OB_OK)
        ob_this_call->fail(ob_this_call, status);
}

#define OB_THREADS ob_this_call->run->threads

#define OB_LAUNCH(stage, extent, data, totals)                                                               \
    ob_require(stage##_run(ob_this_call->run, ob_this_call->scratch,                                         \
                           ob_this_call->dynamic ? OB_DYNAMIC : OB_ONE_EACH, extent, data, totals))

#ifdef OB_STAGES_ON_GPU
static inline void ob_load(void *value, const void *address, size_t bytes) {
    const ob_run *run = ob_this_call->run;
    ob_require(address == run->mailbox ? ob_gpu_wait(run) : ob_gpu_read(run, value, address, bytes));
    if (address == run->mailbox)
        memcpy(value, address, bytes);
}

// For the variables that a launch hands back.
static inline void *ob_room_for_returned(int slot, size_t bytes) {
    return bytes <= OB_MAILBOX_BYTES ? ob_this_call->run->mailbox
                                     : ob_this_call->local(ob_this_call, slot, bytes, "scalars");
}

static inline void ob_store(void *address, const void *value, size_t bytes) {
    ob_this_call->write(ob_this_call, address, value, bytes);
}

// How many of a loop's outermost iterations to launch at once, when each needs so much scratch memory.
static inline int64_t ob_batch(int64_t count, double bytes_each) {
    return (int64_t)fmax(1, fmin((double)count, 0x1p28 / fmax(bytes_each, 1)));
}
#else
#include "function/interface/lanes.h"

static inline void ob_load(void *value, const void *address, size_t bytes) {
    memcpy(value, address, bytes);
}

static inline void *ob_room_for_returned(int slot, size_t bytes) {
    return ob_this_call->local(ob_this_call, slot, bytes, "scalars");
}
#endif

#endif
