// Rows of host memory that are streamed through a GPU in chunks, and changed there.
#ifndef OFFBENCH_ROWS_H
#define OFFBENCH_ROWS_H

#include <offbench/status.h>

#include <stdbool.h>
#include <stddef.h>

typedef struct ob_rows {
    void *host;
    size_t count;
    size_t pitch, bytes; // rows start `pitch` bytes apart, and only their first `bytes` cross the link

    // Works on `count` rows that lie back to back in device memory, 256-byte aligned. Several threads call it
    // at once, so CUDA code launches on cudaStreamPerThread. It may return with that work queued.
    ob_status (*process)(const void *argument, void *device, size_t count);
    const void *argument;

    // Further arrays with as many rows may go through with these, and need no `process`. In a chunk, each
    // one's rows start ob_chunk_bytes after the last one's.
    const struct ob_rows *next;
    bool only_in, only_out; // they cross the link one way
} ob_rows;

// The room that so many bytes of rows take in a chunk.
static inline size_t ob_chunk_bytes(size_t bytes) {
    return (bytes + 255) / 256 * 256;
}

#endif
