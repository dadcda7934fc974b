// Rows of host memory that are streamed through a GPU in chunks, and changed there.
#ifndef OFFBENCH_ROWS_H
#define OFFBENCH_ROWS_H

#include <offbench/status.h>

#include <stddef.h>

typedef struct ob_rows {
    void *host;
    size_t count;
    size_t pitch, bytes; // rows start `pitch` bytes apart, and only their first `bytes` cross the link

    // Works on `count` rows that lie back to back in device memory, 256-byte aligned. Several threads call it
    // at once, so CUDA code launches on cudaStreamPerThread. It may return with that work queued.
    ob_status (*process)(const void *argument, void *device, size_t count);
    const void *argument;
} ob_rows;

#endif
