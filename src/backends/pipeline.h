// Host memory through a GPU in chunks. Each thread of the pool is a lane that uploads a chunk, has it
// processed and downloads it, so that both directions of the link and the GPU are busy at once.
#ifndef OB_BACKENDS_PIPELINE_H
#define OB_BACKENDS_PIPELINE_H

#include <offbench/backend.h>
#include <offbench/rows.h>

typedef struct ob_pipeline {
    const ob_offload *offload;
    int lanes;
    size_t lane_bytes, chunk_rows;
    // Each has lanes × lane_bytes. Without `staging`, rows are contiguous and are copied from where they lie.
    char *device, *staging;
} ob_pipeline;

// Chooses the lanes and their size, to use at most `most_bytes` of the device. The caller allocates.
ob_status ob_pipeline_plan(ob_pipeline *pipeline, const ob_offload *offload, const ob_rows *rows, int threads,
                           size_t most_bytes);

// The pool is awake.
ob_status ob_pipeline_run(const ob_pipeline *pipeline, const ob_rows *rows);

#endif
