// What every reader and writer needs of files and buffers.
#ifndef OFFBENCH_IO_FILE_H
#define OFFBENCH_IO_FILE_H

#include <offbench/io.h>

// Opens a regular, non-empty file for reading and gives its size. `*file` is set only on success.
ob_status ob_file_open(const char *path, FILE **file, size_t *bytes);

// Reads exactly `bytes`. `part` names them ("the header") in the message about a file that ends early.
ob_status ob_file_read(FILE *file, const char *path, const char *part, void *to, size_t bytes);

// Fails where ob_file_replace is sure to: a folder, a missing folder, no permission.
ob_status ob_file_can_replace(const char *path);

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
