// What every reader and writer needs of files and buffers.
#ifndef OFFBENCH_IO_FILE_H
#define OFFBENCH_IO_FILE_H

#include <offbench/file.h>

// OB_FAILED, with the cause that errno holds.
ob_status ob_file_write_error(const char *path);

// Memory that grows in amortised linear time. It starts zeroed, and `data` is for free().
typedef struct ob_growable {
    void *data;
    size_t used_bytes, capacity_bytes;
} ob_growable;

// Makes room for `bytes` after those in use, if the host has it. `what` names the buffer in the message.
ob_status ob_growable_reserve(ob_growable *buffer, size_t bytes, const char *what);

#endif
