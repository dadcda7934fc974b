// A function's `streamed` variant.
#ifndef OB_WORKER_STREAMING_H
#define OB_WORKER_STREAMING_H

#include "function/function.h"

#include <offbench/variant.h>

// Calls the function so many times.
typedef ob_status ob_chunk_call(ob_run *run, const ob_arguments *arguments, int64_t calls);

ob_status ob_prepare_chunks(ob_run *run);
ob_status ob_stream_chunks(ob_run *run, int64_t steps, ob_chunk_call *call);

#endif
