// Whole files of bytes, and memory to read into. Every failure's message names the file and the cause.
#ifndef OFFBENCH_FILE_H
#define OFFBENCH_FILE_H

#include <offbench/io.h>

#ifdef __cplusplus
extern "C" {
#endif

// Opens a regular, non-empty file for reading and gives its size. `*file` is set only on success.
ob_status ob_file_open(const char *path, FILE **file, size_t *bytes);

// The same, but a name that ends in .gz gives the unpacked bytes and their size. The stream can seek.
ob_status ob_file_open_unpacked(const char *path, FILE **file, size_t *bytes);

// Whether this process has opened the file as an input, under any name. A writer asks this of the files that
// it names itself, such as those in an output folder.
bool ob_file_was_read(const char *path);

// Reads exactly `bytes`. `part` names them ("the header") in the message about a file that ends early.
ob_status ob_file_read(FILE *file, const char *path, const char *part, void *to, size_t bytes);

// Fails where ob_file_replace is sure to: a folder, a missing folder, no permission.
ob_status ob_file_can_replace(const char *path);

// Writes the bytes as they are, through ob_file_replace.
ob_status ob_file_write(const char *path, const void *bytes, size_t count);

// Memory that grows in amortised linear time. It starts zeroed, and `data` is for free().
typedef struct ob_growable {
    void *data;
    size_t used_bytes, capacity_bytes;
} ob_growable;

// Makes room for `bytes` after those in use, if the host has it. `what` names the buffer in the message.
ob_status ob_growable_reserve(ob_growable *buffer, size_t bytes, const char *what);

// Makes that room, and copies the bytes there.
ob_status ob_growable_append(ob_growable *buffer, const void *from, size_t bytes, const char *what);

#ifdef __cplusplus
}
#endif
#endif
